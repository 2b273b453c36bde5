"""Rules with more than two states."""

import pickle

import numpy as np
import pytest

import quadlife as ql


def shifting(name, outcome):
    """A rule file in which a cell in state 1 moves east, and leaves `outcome` behind."""
    return (
        f"@RULE {name}\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n"
        f"var a={{0,1,2}}\nvar b={{0,1,2}}\n0,1,a,1\n1,a,b,{outcome}\n"
    )


def test_states_are_read_assigned_counted_and_pickled():
    wire = ql.Pattern("BA3C!", rule="WireWorld")
    assert wire[2].to_numpy().tolist() == [[3, 3, 2, 1, 3]]
    wire[5:7, 0] = 3
    assert (wire[1, 0], wire.states, wire.population) == (1, {1: 1, 2: 1, 3: 5}, 7)
    assert pickle.loads(pickle.dumps(wire)) == wire
    assert ql.Pattern(wire.rle_string()) == wire
    with pytest.raises(ql.InputError, match="state 4"):
        wire[0, 0] = 4


@pytest.mark.parametrize(
    "rule", ["345/2/4", "LifeHistory", "LifeSuper", "LifeInvestigator", "JvN29"]
)
def test_an_array_comes_back_with_every_state(rule):
    rows = np.array([[2, 0, 1], [0, 0, 0], [3, 1, 2]])
    for _ in range(2):
        pattern = ql.Pattern.from_numpy(rows, rule=rule)
        assert pattern.to_numpy().tolist() == rows.tolist()
        assert pattern.getrule() == ql.Pattern(rule=rule).getrule()
        pattern[0:3, 0:3] = rows.T
        assert pickle.loads(pickle.dumps(pattern)).to_numpy().tolist() == rows.T.tolist()


def test_rule_files_with_one_name_are_kept_apart(tmp_path):
    patterns = []
    for outcome in (0, 2):
        folder = tmp_path / str(outcome)
        folder.mkdir()
        (folder / "Shift.rule").write_text(shifting("Shift", outcome))
        by_name = ql.Engine(rules=folder).pattern("A!", rule="Shift")
        by_path = ql.Pattern("A!", rule=folder / "Shift.rule")
        patterns.append(
            [by_name, by_path, pickle.loads(pickle.dumps(by_name)), by_name.from_rle("A!")]
        )
    assert [it[3].states for it in patterns[0]] == [{1: 1}] * 4
    assert [it[3].states for it in patterns[1]] == [{1: 1, 2: 3}] * 4
    with pytest.raises(ql.InputError, match="rule file"):
        ql.Pattern("A!", rule="Shift")


def test_a_ship_of_brians_brain_has_a_period():
    ship = ql.Pattern("AB$AB!", rule="Brian's Brain")
    assert (ship.period, ship.displacement) == (1, (-1, 0))
    with pytest.raises(ql.InputError, match="two states"):
        ship.objects()
