"""The `omnidog` command: mounts every command, and turns failures into exit statuses."""

import atexit
import gc
import os
import pkgutil
from importlib import import_module

import typer

from dog_cli import commands
from dog_model.errors import exit_on_failure


def build_app() -> typer.Typer:
    """Each module of `dog_cli.commands` offers an `app`, a `bench`, or both."""
    app = typer.Typer(
        help="Trot along any path, learn to balance, and cross rough ground.",
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    bench = typer.Typer(help="Measure a part against its targets.", no_args_is_help=True)
    for found in pkgutil.iter_modules(commands.__path__):
        module = import_module(f"{commands.__name__}.{found.name}")
        for name, parent in (("app", app), ("bench", bench)):
            if hasattr(module, name):
                parent.add_typer(getattr(module, name))
    app.add_typer(bench, name="bench")
    return app


def main() -> None:
    # Only nodes on this machine are found, unless the user has said otherwise.
    os.environ.setdefault("ROS_AUTOMATIC_DISCOVERY_RANGE", "LOCALHOST")
    # Imports make many objects and no garbage, and the exit frees everything anyway.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    with exit_on_failure():
        build_app()(prog_name="omnidog")
