"""What a learner's code may use while it is checked. Seconds are processor time."""

CALL_SECONDS = 1  # one call of one method
SCRIPT_SECONDS = 3  # one run of a case that is a whole script, such as a learner's test
LINE_SECONDS = 2  # one line of a session, as one call on a canvas
CALL_STEPS = 150_000  # lines, when a call that was stopped is run again to find its loop
BRIEF_SECONDS, BRIEF_STEPS = 0.1, 50_000  # in their place, while advice is being looked for
STATEMENT_SECONDS = 5  # one top-level statement, such as a slow import
PART_SECONDS = 8  # processor time for all the calls that check one method
SILENT_SECONDS = 7  # then the worker is killed: the code is where no alarm reaches it
MEMORY = 640 * 2**20
MODEL_SECONDS = SILENT_SECONDS * 0.6  # for all the branches of one case, in a teacher's answer
