"""Whether the follower stands in for Nav2's controller server."""

from typing import ClassVar, Literal

from dog_model.settings import Settings, setting


class Nav2Settings(Settings):
    section: ClassVar[str] = "path_follower.nav2"

    server: Literal["none", "active", "managed"] = setting(
        "none", "", "Serves Nav2's FollowPath: none, active, or managed by a lifecycle manager."
    )
