import os
import stat

import pytest

from groundling.errors import SetupError
from groundling.files import write_text


@pytest.mark.parametrize(("private", "mode"), [(False, 0o644), (True, 0o600)])
def test_only_a_private_file_is_kept_from_other_users(tmp_path, private, mode):
    before = os.umask(0o022)
    try:
        write_text(tmp_path / "report.html", "text", private=private)
    finally:
        os.umask(before)
    assert stat.S_IMODE((tmp_path / "report.html").stat().st_mode) == mode


def test_a_file_that_its_owner_closed_to_others_stays_closed(tmp_path):
    path = tmp_path / "report.html"
    path.touch(0o600)
    write_text(path, "text")
    assert (path.read_text(), stat.S_IMODE(path.stat().st_mode)) == ("text", 0o600)


def test_a_failed_write_leaves_nothing_behind(tmp_path):
    (tmp_path / "taken").mkdir()
    with pytest.raises(SetupError, match=r"cannot write .*taken"):
        write_text(tmp_path / "taken", "text")
    assert [path.name for path in tmp_path.iterdir()] == ["taken"]
