"""Which options go with `--running`, and which don't."""

from collections.abc import Sequence

import typer

from dog_model.errors import InputError


def check_running(context: typer.Context, shared: Sequence[str], only: Sequence[str]) -> None:
    """Refuses an option that would be ignored. `shared` ones apply either way."""
    running = context.params["running"]
    for option in context.command.params:
        source = context.get_parameter_source(option.name or "")
        given = source is not None and source.name == "COMMANDLINE"
        if given and option.name not in (*shared, "running", "as_json"):
            if running and option.name not in only:
                raise InputError(f"{option.opts[0]} is for a simulator; leave it or --running out")
            if not running and option.name in only:
                raise InputError(f"{option.opts[0]} needs --running")
