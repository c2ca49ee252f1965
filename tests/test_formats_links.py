import pytest
from ssmt.errors import InputError
from ssmt.formats.links import GoldLinks, format_links, read_gold, read_links


def test_links_survive_a_round_trip(tmp_path):
    links = [[(0, 1), (12, 0)], [], [(3, 3)]]
    (tmp_path / "links").write_text("".join(format_links(pair) + "\n" for pair in links))
    assert (tmp_path / "links").read_text() == "0-1 12-0\n\n3-3\n"
    assert list(read_links(tmp_path / "links")) == links


def test_gold_links_are_sure_or_possible(tmp_path):
    (tmp_path / "gold").write_bytes(b"\xef\xbb\xbf0-0  1?2\t2p1 \r\n\r\n")
    assert read_gold(tmp_path / "gold") == [GoldLinks({(0, 0)}, {(0, 0), (1, 2), (2, 1)}), GoldLinks(set())]


def test_sure_links_are_always_possible():
    assert GoldLinks({(0, 0)}, {(1, 1)}).possible == {(0, 0), (1, 1)}


@pytest.mark.parametrize(
    "token", ["1", "1-", "-1-2", "1-2-3", "a-b", "1:2", "1-2,3-4", "١-٢", "9" * 20 + "-1"]
)
@pytest.mark.parametrize("read", [read_links, read_gold])
def test_a_bad_token_is_named(tmp_path, token, read):
    (tmp_path / "links").write_text(f"0-0\n0-0 {token}\n", encoding="utf-8")
    with pytest.raises(InputError, match=f"links, line 2: '{token}' is not a link"):
        list(read(tmp_path / "links"))


def test_gold_given_for_links_is_noticed(tmp_path):
    (tmp_path / "gold").write_text("0-0 1?1\n")
    with pytest.raises(InputError, match="order of the files"):
        list(read_links(tmp_path / "gold"))
