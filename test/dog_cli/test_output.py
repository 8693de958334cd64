import math

from dog_cli.output import print_result, print_table


def test_people_get_units_and_programs_get_si(capsys):
    result = {
        "distance_rmse": 0.006526,
        "lap_time": 7.3,
        "foot_hit_rmse": math.nan,
        "fallen": False,
    }
    print_result(result, as_json=False)
    assert capsys.readouterr().out.splitlines() == [
        "distance RMSE  0.65 cm",
        "lap time       7.30 s",
        "foot hit RMSE  -",
        "fallen         no",
    ]
    print_result(result, as_json=True)
    assert '"distance_rmse": 0.006526' in capsys.readouterr().out


def test_a_servos_figures_keep_their_digits_and_get_units(capsys):
    print_result({"armature": 0.0052, "stiffness": 17.8}, as_json=False)
    assert capsys.readouterr().out == "armature   0.0052 kg m²\nstiffness  17.8 N m/rad\n"


def test_a_column_with_its_own_unit_gets_no_other(capsys):
    print_table("", [{"distance (cm)": 0.65, "speed": 0.112}])
    assert capsys.readouterr().out.split("│")[1:3] == [" 0.65          ", " 11.2 cm/s "]
