"""The whole course as a static site: JupyterLite, with Python running in the browser."""
