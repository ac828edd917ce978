"""Scripts and batch files that were written for a release."""

import json
import re
import shlex

import pytest

# The JSON keys whose values are promised. Of the others, such as cycles, only the type is.
RESULTS = {"x", "y", "infinity", "line", "terms", "curve", "profile", "commands", "name"}


def options(help_text):
    """Each option, with VALUE if it takes one, and once more with each of its choices."""
    for entry in re.findall(r"^  (-\S.*?)(?:  |$)", help_text, re.M):
        names = re.findall(r"(?:^|, )(-[\w-]+)", entry)
        value = entry.rpartition(", ")[2].partition(" ")[2]
        choices = value.strip("{}").split(",") if value.startswith("{") else []
        yield from (f"{name} VALUE" if value else name for name in names)
        yield from (f"{names[-1]} {choice}" for choice in choices)


def test_commands_options_and_choices(run, still_offered):
    overview = run("kleinian", "--help").stdout
    offered = list(options(overview))
    for command in re.findall(r"^    (\w+)", overview, re.M):
        help_text = run("kleinian", command, "--help").stdout
        offered += [f"{command} {option}" for option in options(help_text)]
    still_offered("options.txt", offered)


def commands(transcript):
    return [line for line in transcript.read_text().splitlines() if line.startswith("$ ")]


@pytest.fixture
def shell(run, checkout, folder):
    """Runs a line of a transcript. Gives its output, and its exit status unless that is 0."""

    def shell(line):
        script = f"set -e -o pipefail; {line.removeprefix('$ ')}"
        done = run("bash", "-c", script, check=False, CHECKOUT=checkout)
        print(line, done.stderr, sep="\n")
        return done.stdout.splitlines(), [f"[exit {done.returncode}]"] * bool(done.returncode)

    return shell


@pytest.mark.parametrize("name", ["commands.txt", "batches.txt", "stored.txt"])
def test_the_same_output_and_exit_status(name, release, shell, pinned):
    today = []
    for command in commands(release / name):
        output, status = shell(command)
        today += [command, *output, *status]
    assert today == pinned(name, today)


def json_facts(value, path="", key=""):
    if isinstance(value, dict):
        for key, item in value.items():
            yield from json_facts(item, f"{path}.{key}", key)
        return
    if isinstance(value, list) and value and key != "terms":
        for item in value:
            yield from json_facts(item, f"{path}[]", key)
        return
    yield f"{path} = {json.dumps(value)}" if key in RESULTS else f"{path}: {type(value).__name__}"


def test_json_keys_and_their_types(release, shell, pinned):
    today = []
    for command in commands(release / "json.txt"):
        output, status = shell(command)
        facts = {fact for line in output for fact in json_facts(json.loads(line))}
        today += [command, *sorted(facts), *status]

    def by_command(lines):
        for line in lines:
            if line.startswith("$ "):
                command = line
            yield command, line

    assert set(by_command(pinned("json.txt", today))) - set(by_command(today)) == set()


def test_make_targets_and_variables(release, run, checkout):
    for line in (release / "make.txt").read_text().splitlines():
        target, *settings = shlex.split(line)
        plan = run("make", "--dry-run", target, *settings, cwd=checkout).stdout
        for setting in settings:
            assert setting.partition("=")[2] in plan, f"make {target} ignores {setting}"
