//! Removing markup.

use crate::markup::plain;

#[test]
fn markup_is_removed() {
    for (label, words) in [
        (
            "**bold** //italic// \"\"mono\"\" --gone-- __under__ ~~wave~~",
            "bold italic mono gone under wave",
        ),
        (
            "<b>one</b>\\n<color:#red>two</color> <font color=red>three<br/>four",
            "one two three four",
        ),
        ("see [[http://a.b/c{tip} the **page**]] or [[http://d.e]]", "see the page or http://d.e"),
        ("<$sprite> <&check> <:smile:> <U+0041>&#66; ~*~*x", "AB **x"),
        (
            "= Heading\n* first\n** second\n----\n# third\n' a comment\n|= a |<#red> b |",
            "Heading first second third a b",
        ),
        ("joined \\\r\nline", "joined line"),
    ] {
        assert_eq!(plain(label), words);
    }
}

#[test]
fn other_text_is_kept() {
    for label in [
        "a < b and c > d",
        "List<T> Map<K, V> Box<B>",
        "x_y_z a__b__c",
        "2*3 2**3",
        "http://a.b//c and https://d.e",
        "run --force --quiet",
        "i-- > 0",
        "'quoted' <<stereotype>> #7",
        "a == b",
    ] {
        assert_eq!(plain(label), label);
    }
}
