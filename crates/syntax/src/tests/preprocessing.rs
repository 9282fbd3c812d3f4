//! The preprocessor.

use std::borrow::Cow;

use crate::preprocess::{Expanded, Include, Includes, Origin, SourceId};
use crate::span::range;
use crate::{TextRange, preprocess};

const FILES: &[(&str, &str)] = &[
    ("plain.iuml", "\u{feff}class Plain"),
    ("two.puml", "before\n@startuml\nfirst\n@enduml\n@startuml(id=b)\nsecond\n@enduml\n"),
    ("parts.iuml", "outside\n!startsub P\none\n!endsub\n!startsub P\ntwo\n!endsub\n"),
    ("cycle.iuml", "!include cycle.iuml\n!include cycle.iuml\n"),
    ("guarded.iuml", "!ifndef G\n!define G\n!include guarded.iuml\nonce\n!endif\n"),
    ("broken.iuml", "!endif\n"),
    ("themes/puml-theme-mine.puml", "!$accent = \"red\"\n"),
    ("data.json", "{\"k\": [1, 2]}"),
];

struct Files;

impl Includes for Files {
    fn resolve(&mut self, _from: SourceId, path: &str) -> Include {
        assert!(!path.contains(['<', ':']), "the standard library and URLs are never asked for");
        match FILES.iter().position(|(name, _)| *name == path) {
            Some(index) => {
                Include::Text { source: SourceId(index as u32), text: FILES[index].1.into() }
            }
            None if path.starts_with('/') => Include::Outside,
            None => Include::Missing,
        }
    }
}

fn expand(text: &str) -> Expanded<'_> {
    preprocess(text, &mut Files)
}

#[track_caller]
fn check(text: &str, expected: &str) {
    for line_break in ["\n", "\r\n"] {
        let text = text.replace('\n', line_break);
        let expanded = expand(&text);
        assert_eq!((expanded.errors, expanded.incomplete), (vec![], false));
        assert_eq!(expanded.text.replace('\r', "").trim_end(), expected);
    }
}

#[track_caller]
fn check_error(text: &str, line: &str, message: &str) {
    let errors = expand(text).errors;
    assert_eq!(
        errors.iter().map(|it| (&text[it.range], it.message.as_str())).collect::<Vec<_>>(),
        [(line, message)]
    );
}

fn find(text: &str, part: &str) -> TextRange {
    let start = text.rfind(part).unwrap();
    range(start, start + part.len())
}

#[test]
fn text_without_directives_is_not_copied() {
    assert!(matches!(
        expand("!pragma teoz true\nA -> B : 5% of !x %nothing()").text,
        Cow::Borrowed(_)
    ));
}

#[test]
fn variables_replace_whole_words_outside_comments() {
    check(
        "!define N Bob\n!$n = 1 + 2 * 3\nN NN a\\nN x$n N##s\n' N",
        "Bob NN a\\nBob x7 Bobs\n' N",
    );
    check("!$a = 1\n!$a ?= 2\n!$b ?= \"x\" + $a /' why '/\n!undef $a\n$a $b", "$a x1");
}

#[test]
fn conditions_and_loops() {
    check(
        "!if 1 > 2\na\n!elseif \"x\" == \"x\" && %not(0)\nb\n!else\nc\n!endif\n!ifdef A || B\nd\n!endif",
        "b",
    );
    check("!$i = 0\n!while $i < 2\nw$i\n!$i = $i + 1\n!endwhile", "w0\nw1");
    check(
        "!$j = {\n \"l\": [{\"n\": \"a\"}, {\"n\": \"b\"}]\n}\n!foreach $e in $j.l\n$e.n\n!endfor\n$j.l[1].n",
        "a\nb\nb",
    );
}

#[test]
fn macros() {
    check(
        "!define T(n, c=\"red\") class n #c\nT(A) \\\nT(f(x, y), blue)",
        "class A #red \\\nclass f(x, y) #blue",
    );
    check(
        "!procedure $p($a, $b=2)\n!$c = $a + $b\nx $c\ny\n!endprocedure\n$p(1)\n$p($b=5, 1) z $c",
        "x 3\ny\nx 6\ny z $c",
    );
    check(
        "!function $f($n)\n!if $n < 2\n!return 1\n!endif\n!return $n * $f($n - 1)\n!endfunction\n$f(20)",
        "2432902008176640000",
    );
    check(
        "!unquoted function up($t) !return %upper($t)\n!definelong L(a)\nup(a b)\n!enddefinelong\nL(c)",
        "C B",
    );
}

#[test]
fn builtins() {
    check(
        "%substr(\"héllo\", 1, 2) %strpos(\"abc\", \"c\") %size(%splitstr(\"a,b\", \",\")) a%n()b",
        "él 2 2 a\\nb",
    );
    check(
        "!$d = %load_json(\"data.json\")\n%json_add($d.k, 3) %get_json_keys($d)",
        "[1,2,3] [\"k\"]",
    );
}

#[test]
fn includes() {
    check(
        "!include plain.iuml\n!include plain.iuml\n!include_once plain.iuml",
        "class Plain\nclass Plain",
    );
    check(
        "!$f = \"two\"\n!include $f.puml\n!include two.puml!1\n!include two.puml!b",
        "first\nsecond\nsecond",
    );
    check(
        "!includesub parts.iuml!P\n!include guarded.iuml\n!theme mine from themes\n$accent",
        "one\ntwo\nonce\nred",
    );
    check("!theme plain\nA -> B", "A -> B");
}

#[test]
fn what_is_unread_is_unchecked_and_not_wrong() {
    for first in [
        "!include <C4/C4>",
        "!includeurl https://example.invalid/a",
        "!include /outside",
        "!$e = %getenv(\"A\")",
    ] {
        let text = format!("{first}\n!$a = $defined_there(1)");
        let expanded = expand(&text);
        assert_eq!((expanded.errors, expanded.incomplete), (vec![], true));
    }
    assert!(expand("!theme cerulean\nclass A $PRIMARY").incomplete);
}

#[test]
fn faults_are_put_on_the_line_that_the_user_wrote() {
    check_error(
        "a\n  !include gone.iuml\n",
        "!include gone.iuml",
        "the file `gone.iuml` is not found",
    );
    check_error(
        "!include broken.iuml",
        "!include broken.iuml",
        "in an included file, there is no open `!if` here",
    );
    check_error(
        "!define F(a) a\nx F(1, 2)\n",
        "x F(1, 2)",
        "no definition of `F` takes 2 arguments",
    );
    check_error("!while 1\na", "!while 1", "this block is never closed");
}

#[test]
fn runaway_expansion_is_refused() {
    const WORK: &str = "expansion passes its limit of 16 MB or 160,000 steps here";
    const DEPTH: &str = "macros, blocks and includes nest more than 200 deep here";
    check_error(
        "!include cycle.iuml",
        "!include cycle.iuml",
        "the includes that start here form a cycle",
    );
    check_error("!while 1\n!endwhile", "!while 1", WORK);
    check_error("!$a = \"x\"\n!while 1\n!$a = $a + $a\n!endwhile", "!$a = $a + $a", WORK);
    check_error("!define F(a) F(a)\nF(1)", "F(1)", DEPTH);
    check_error("!procedure $p()\n!if 1\n$p()\n!endif\n!endprocedure\n$p()", "$p()", DEPTH);
    let brackets = format!("!$a = {}", "(".repeat(100_000));
    check_error(&brackets, &brackets, DEPTH);
    check_error(
        &"!if 1\n".repeat(100_000),
        "!if 1",
        "directives nest too deep here, so the rest is not read",
    );
}

#[test]
fn ranges_lead_back_to_their_origin() {
    let text = "!define N Bob\n!include plain.iuml\nAlice -> N : hi";
    let Expanded { text: expanded, map, .. } = expand(text);
    let main = |part| Origin { source: SourceId::MAIN, range: find(text, part) };
    assert_eq!(map.exact_origin(find(&expanded, "Alice")), Some(main("Alice")));
    assert_eq!(map.origin(find(&expanded, "-> Bob : hi")), main("-> N : hi"));
    assert_eq!(
        (map.origin(find(&expanded, "ob")), map.exact_origin(find(&expanded, "Bob"))),
        (main("N"), None)
    );
    let included = find(&expanded, "Plain");
    assert_eq!(
        map.exact_origin(included),
        Some(Origin { source: SourceId(0), range: find(FILES[0].1, "Plain") })
    );
    assert_eq!(map.main_range(included), find(text, "!include plain.iuml"));
}
