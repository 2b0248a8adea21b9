"""Runs JavaScript in Node."""

import base64
import json
import subprocess
from contextlib import contextmanager

import numpy as np

from tests.programs import ROOT

KERNEL = ROOT / "sandlab/sand/turbo/kernel.js"
SERVER = """
const ints = (text) => new Int32Array(Uint8Array.from(Buffer.from(text, "base64")).buffer);
const text = (ints) => Buffer.from(ints.buffer).toString("base64");
require("readline").createInterface({ input: process.stdin }).on("line", async (line) => {
  const [source, values] = JSON.parse(line);
  console.log(JSON.stringify(await eval(source)(...values)));
});
"""


@contextmanager
def node(*scripts):
    """Gives `call(function, *values)`, where the function is JavaScript that can use the scripts."""
    source = "\n".join([*scripts, SERVER])
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(["node", "-e", source], **pipes) as process:

        def call(function, *values):
            print(json.dumps([function, values]), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield call


def as_text(ints):
    return base64.b64encode(ints.tobytes()).decode()


def as_ints(text):
    return np.frombuffer(base64.b64decode(text), np.int32)
