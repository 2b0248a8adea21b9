"""What a learner's code may use while it is checked. Right answers need a small part of each."""

CALL_SECONDS = 2  # one call of one method
STATEMENT_SECONDS = 5  # one top-level statement, such as a slow import
PART_SECONDS = 8  # processor time for all the calls that check one method
SILENT_SECONDS = 7  # then the worker is killed: the code is where no alarm reaches it
MEMORY = 640 * 2**20
SUSPICIOUS_MEMORY = 200 * 2**20
