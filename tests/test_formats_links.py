import pytest
from ssmt.errors import InputError, SsmtWarning
from ssmt.formats.links import WRITERS, GoldLinks, format_links, read_gold, read_links
from ssmt.formats.links.linked_pair import LinkedPair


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


def written(tmp_path, text, name="links"):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path / name


def test_what_fast_align_prints_around_links_is_passed_over(tmp_path):
    path = written(tmp_path, "0-0 ||| -3.5e-05\n ||| -inf\na ||| x ||| 0-1 ||| -2\na ||| x ||| 1-1\n")
    assert list(read_links(path)) == [[(0, 0)], [], [(0, 1)], [(1, 1)]]


def test_naacl_has_marks_confidences_and_null_links_in_any_order(tmp_path):
    path = written(tmp_path, "\ufeff3 2 1 P 0.5\r\n\r\n0001 1 2\n1\t0\t1\tS\n3 1 1 0.9\n")
    assert read_gold(path) == [GoldLinks({(0, 1)}), GoldLinks(set()), GoldLinks({(0, 0)}, {(1, 0)})]
    with pytest.raises(InputError, match="line 1: P marks a possible link"):
        read_links(path)


def test_numbers_are_fitted_to_the_corpus(tmp_path):
    assert list(read_links(written(tmp_path, "1001 1 1\n1002 2 2\n"), pairs=2)) == [[(0, 0)], [(1, 1)]]
    assert list(read_links(written(tmp_path, "0 1 1\n1 2 2\n"))) == [[(0, 0)], [(1, 1)]]
    with pytest.warns(SsmtWarning, match="leaves out 2 of the 3 pairs"):
        assert list(read_links(written(tmp_path, "2 1 1\n"), pairs=3)) == [[], [(0, 0)], []]
    with pytest.raises(InputError, match="from 1 to 4, but there are 3 pairs"):
        read_links(written(tmp_path, "1 1 1\n4 1 1\n"), pairs=3)
    with pytest.raises(InputError, match="number the pairs in order"):
        read_links(written(tmp_path, "999999999 1 1\n"))


@pytest.mark.parametrize("name", ["test", "trial"])
def test_the_shared_tasks_files_give_their_gold_links(data, name):
    gold = read_gold(data / "hansards" / f"{name}.gold")
    assert read_gold(data / "hansards" / f"{name}.naacl", pairs=len(gold)) == gold


def giza_pair(number, positions="2"):
    return (
        f"# Sentence pair ({number}) source length 2 target length 2 alignment score : 3.07e-54\n"
        f"x \N{NO-BREAK SPACE} \nNULL ({{ 1 }}) ({{ ({{ }}) NULL ({{ {positions} }}) \n"
    )


def test_mgizas_parts_are_read_in_any_order(tmp_path):
    written(tmp_path, giza_pair(4, "1") + giza_pair(1), "a[1].final.part000")
    written(tmp_path, giza_pair(2, "1 2"), "a[1].final.part001")
    with pytest.warns(SsmtWarning, match="leaves out 1 of the 4 pairs"):
        assert list(read_links(tmp_path / "a[1].final")) == [[(1, 1)], [(1, 0), (1, 1)], [], [(1, 0)]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (giza_pair(1) * 2, "line 4: pair 1 comes twice"),
        (giza_pair(1, "3"), "line 3: a position is outside"),
        (giza_pair(1, "0"), "line 3: a position is outside"),
        (giza_pair(1)[:-8], "line 1: the pair should have 2 source"),
        (giza_pair(1).partition("NULL")[0], "line 1: the file ends"),
        (giza_pair(1) + "0-0\n", "line 4: '0-0' does not start a pair"),
        ("1 1 1\n1,2,2\n", "line 2: '1,2,2' is not a link in the NAACL format"),
    ],
)
def test_a_damaged_file_is_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        list(read_links(written(tmp_path, text)))


def test_giza_keeps_many_to_many_links_and_says_so(tmp_path):
    pairs = [
        LinkedPair([(0, 0), (0, 1), (1, 1)], words=(["a", "<b c>"], ["x", "y", "z"])),
        LinkedPair(words=([], [])),
    ]
    with pytest.warns(SsmtWarning, match="in 1 of the pairs"):
        lines = list(WRITERS["giza"](pairs))
    assert lines[1:3] == ["x y z", "NULL ({ 3 }) a ({ 1 2 }) <b_c> ({ 2 })"]
    assert list(read_links(written(tmp_path, "\n".join(lines)))) == [pairs[0].sure, []]
