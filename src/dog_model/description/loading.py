"""From a URDF or xacro file to an upright mechanism that can stand."""

from pathlib import Path

from dog_model.description.kinematics import leg_ik
from dog_model.description.leg_geometry import measure_leg
from dog_model.description.mechanism import Mechanism
from dog_model.description.skeleton import find_skeleton, in_leg_order
from dog_model.description.upright import upright_turn, with_new_root
from dog_model.description.urdf import read_urdf
from dog_model.errors import InputError, naming
from dog_model.state import LEGS


def load_mechanism(file: Path) -> Mechanism:
    with naming(file):
        urdf = read_urdf(file)
        body, limbs = find_skeleton(urdf)
        if (turn := upright_turn(limbs)) is not None:
            urdf = with_new_root(urdf, body.name, turn)
            body, limbs = find_skeleton(urdf)
        limbs = in_leg_order(limbs)
        mechanism = Mechanism(urdf, body, tuple(limbs), tuple(map(measure_leg, limbs)))
        for name, leg, foot in zip(LEGS, mechanism.legs, mechanism.stance, strict=True):
            if leg_ik(leg, *foot)[3] > 0:
                raise InputError(f"the {name} leg's joint limits don't let it stand under its hip")
    return mechanism
