import pytest

from props.address import pages_url
from props.errors import InvalidInputError


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        (" 192.168.8.2:8080/ ", "http://192.168.8.2:8080"),
        ("Http://Hub.local", "http://hub.local"),
        ("https://hub.example/Night/", "https://hub.example/Night"),
        ("[fd00::2]:8080", "http://[fd00::2]:8080"),
    ],
)
def test_an_address_is_read_as_people_type_it(typed, url):
    assert pages_url(typed) == url


@pytest.mark.parametrize(
    "typed",
    ["", "ftp://hub", "hub/?a b", "hub:80:80", "hub:0", "hub:80800", 'hub" --host "x', "hub/$HOME", "a" * 74],
)
def test_one_that_no_card_could_carry_is_refused(typed):
    with pytest.raises(InvalidInputError, match="cannot be the hub's address"):
        pages_url(typed)
