from groundling.schemas import schema_problem, value_problem


def test_a_schema_that_trips_the_validator_is_a_problem_and_no_crash():
    assert schema_problem({"$schema": ["draft"]}) == "$schema: should be text"
    assert "refers to itself" in value_problem({}, {"$ref": "#"})
