import pytest

from cavebase.files import write_atomically


def test_a_file_is_private_and_a_link_is_not_followed(tmp_path):
    (tmp_path / "other").write_text("kept")
    (tmp_path / "file").symlink_to("other")
    write_atomically(str(tmp_path / "file"), b"new")
    assert (tmp_path / "other").read_text() == "kept"
    assert (tmp_path / "file").read_text() == "new"
    assert (tmp_path / "file").stat().st_mode & 0o777 == 0o600


def test_a_refused_write_leaves_only_the_old_file(tmp_path):
    def refuse(_):
        raise OSError("no")

    (tmp_path / "file").write_text("old")
    with pytest.raises(OSError, match="no"):
        write_atomically(str(tmp_path / "file"), b"new", vet=refuse)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
