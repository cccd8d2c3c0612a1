import pytest

import cavebrowse
from cavebrowse.engine.decoding import decode
from tests.support.payloads import log, shortened


@pytest.mark.parametrize(
    ("encoding", "routine", "error"),
    [
        ("cp1252", "tâche {} terminée à l’heure", "échec à la connexion de Müller"),
        ("cp1251", "задача {} выполнена успешно", "ошибка чтения файла настроек"),
        ("shift_jis", "ジョブ {} が完了しました", "設定ファイルの読み込みに失敗しました"),
        ("gbk", "任务 {} 已经完成", "读取配置文件失败，请检查权限"),
    ],
)
def test_a_legacy_encoding_gives_what_utf_8_gives_and_is_named(encoding, routine, error):
    text = log({n: routine.format(n) for n in range(400)} | {217: error})
    *lines, closing = shortened(text.encode(encoding)).splitlines()
    assert lines == shortened(text).splitlines()[:-1] and ", read as " in closing
    assert error in cavebrowse.retrieve(closing.split()[-1], error).decode()


@pytest.mark.parametrize(
    "ending", [b"WARN skipped caf\xe9.txt\n", "WARN skipped café 日".encode()[:-1]]
)
def test_a_log_with_a_stray_byte_or_a_cut_character_is_text(ending):
    assert "WARN skipped café" in shortened(log().encode() + ending, "log")


def test_utf_8_is_seen_however_late_its_first_letter_beyond_ascii_comes():
    text = log(count=9000) + "Zürich"
    assert decode(text.encode()) == (text, "utf-8")


def test_terminal_codes_are_text_and_other_controls_are_not():
    coloured = "\x1b[31mx\x1b[0m\x08\x07\n" * 50
    assert decode(coloured.encode()).text == coloured
    assert decode(bytes(range(256)) * 9) == ("", "")
