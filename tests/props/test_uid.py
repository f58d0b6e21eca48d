import pytest
from hypothesis import given
from hypothesis import strategies as st

from props import uid
from props.errors import InvalidInputError

uids = st.sampled_from(uid.LENGTHS).flatmap(lambda size: st.binary(min_size=size, max_size=size))


@given(
    uids, st.sampled_from(["", ":", "-", " ", "  ", ", "]), st.sampled_from(["", "0x", "0X"]), st.booleans()
)
def test_every_spelling_is_the_same_tag(raw, between, before, lower):
    digits = [f"{byte:02x}" if lower else f"{byte:02X}" for byte in raw]
    assert uid.parse(between.join(before + pair for pair in digits)) == uid.from_bytes(raw)
    assert uid.parse(f" {before}{between.join(digits)}\n") == uid.from_bytes(raw)


def test_zeros_are_kept_wherever_they_stand():
    assert [uid.parse(text) for text in ("0xED 0xB 0xA9 0x96", "ed:ba:09:96", "00123456")] == [
        "ED0BA996",
        "EDBA0996",
        "00123456",
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1426522848", "decimal"),
        ("962106709424", "decimal"),
        ("04:A2:3B", "length in bytes is 3"),
        ("E0020755B0", "length in bytes is 5"),
        ("", "length in bytes is 0"),
        ("EDBA996", "two digits"),
        ("A0:00:00:1", "two digits"),
        ("AO:00:00:01", "two digits"),
        ("١٢٣٤٥٦٧٨", "not a UID"),
        ("ﬀﬀﬀﬀ", "not a UID"),
    ],
)
def test_what_is_not_a_uid_is_told_why(text, cause):
    with pytest.raises(InvalidInputError, match=cause):
        uid.parse(text)


def test_only_four_bytes_from_08_are_a_phone():
    assert uid.is_random("08123456")
    assert not uid.is_random("08123456789ABC")
    assert not uid.is_random("80123456")
