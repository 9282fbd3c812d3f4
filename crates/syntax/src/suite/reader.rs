//! Cuts a suite into tests and clauses, so that an error costs one test.

use std::borrow::Cow;

use lalrpop_util::ParseError;

use super::grammar::LineParser;
use super::scanner::{Scanner, Symbol, keyword};
use super::{Clause, ClauseKind, Test};
use crate::ocl::lexer::Token;
use crate::ocl::parser::{Parser, Tokens};
use crate::ocl::{Identifier, Parsed};
use crate::{SyntaxError, TextRange, TextSize};

/// What one run of the grammar gives.
pub(crate) enum Line {
    Heading { name: Identifier, diagram: Identifier },
    Clause(ClauseKind),
}

/// Cuts the text before each line that starts a test, without parsing it. The parts cover the text, and
/// [`parse_suite`] reads each by itself, so an edit need re-parse only one.
pub fn split_suite(text: &str) -> Vec<TextRange> {
    let starts = memchr::memmem::find_iter(text.as_bytes(), "test").filter_map(|index| {
        let before = text[..index].trim_end_matches([' ', '\t']);
        (before.ends_with(['\n', '\r']) && is_heading(&text[index..])).then_some(before.len())
    });
    let mut start = TextSize::new(0);
    let ends = starts.chain([text.len()]).map(|end| TextSize::new(end as u32));
    ends.map(|end| TextRange::new(std::mem::replace(&mut start, end), end)).collect()
}

fn is_heading(text: &str) -> bool {
    let mut words = text[..text.find(['\n', '\r']).unwrap_or(text.len())].split_ascii_whitespace();
    words.next() == Some("test") && words.nth(1) == Some("of")
}

/// Reads a suite, or a part from [`split_suite`]. A test whose heading is broken is left out.
pub fn parse_suite(text: &str, base: TextSize) -> Parsed<Vec<Test>> {
    let mut suite = Parsed { tree: Vec::new(), errors: Vec::new() };
    for part in split_suite(text) {
        let base = base + part.start();
        let (text, conflicts) = without_conflict_markers(&text[part], base);
        let mut parsed = Parser::run(&text, base, tests);
        if !conflicts.is_empty() {
            // Whatever else is wrong may be the two sides standing together.
            parsed.errors = conflicts;
            for test in &mut parsed.tree {
                test.is_broken |=
                    parsed.errors.iter().any(|error| test.range.contains_range(error.range));
            }
        }
        suite.tree.append(&mut parsed.tree);
        suite.errors.append(&mut parsed.errors);
    }
    suite
}

fn without_conflict_markers(text: &str, base: TextSize) -> (Cow<'_, str>, Vec<SyntaxError>) {
    let (mut plain, mut errors, mut start) = (Cow::Borrowed(text), Vec::new(), 0);
    for line in text.split_inclusive('\n') {
        let marker = line.trim_start_matches('\u{feff}');
        if ["<<<<<<<", "|||||||", "=======", ">>>>>>>"].iter().any(|sign| marker.starts_with(sign))
        {
            let line = line.trim_end();
            plain.to_mut().replace_range(start..start + line.len(), &" ".repeat(line.len()));
            errors.push(SyntaxError {
                range: TextRange::at(base + TextSize::new(start as u32), TextSize::of(line)),
                message: "this is a marker of an unresolved merge conflict".into(),
                help: Some(
                    "keep the tests that you want from both sides, and delete the marker lines"
                        .into(),
                ),
            });
        }
        start += line.len();
    }
    (plain, errors)
}

fn tests(parser: &mut Parser<'_>, mut tokens: Tokens<'_>) -> Vec<Test> {
    let mut tests = Vec::new();
    while !tokens.is_empty() {
        let starts_test = |&index: &usize| {
            parser.word(tokens, index) == "test"
                && (parser.word(tokens, index + 2) == "of"
                    || tokens.at(index - 1) == Some(Token::CloseCurly))
        };
        let length = (1..tokens.len()).find(starts_test).unwrap_or(tokens.len());
        tests.extend(test(parser, tokens.take(length)));
        tokens = tokens.skip(length);
    }
    tests
}

fn test(parser: &mut Parser<'_>, tokens: Tokens<'_>) -> Option<Test> {
    let reported = parser.errors.len();
    let open = tokens.find(|token| token == Token::OpenCurly).map_or(tokens.len(), |open| open + 1);
    let Line::Heading { name, diagram } = line(parser, tokens.take(open), true)? else {
        return None;
    };
    let mut depth = 1_isize;
    let close = tokens.lexemes[open..].iter().position(|lexeme| {
        depth += isize::from(lexeme.token == Token::OpenCurly)
            - isize::from(lexeme.token == Token::CloseCurly);
        depth == 0
    });
    let ends_in_brace =
        tokens.len() > open && tokens.at(tokens.len() - 1) == Some(Token::CloseCurly);
    let close = close.map(|close| open + close).or(ends_in_brace.then(|| tokens.len() - 1));
    let clauses = clauses(parser, tokens.take(close.unwrap_or(tokens.len())).skip(open));
    let end = close.map_or(tokens.len(), |close| close + 1);
    if parser.errors.len() == reported && close.is_none() {
        parser.error(tokens.take(open).range(), "this test is never closed", "end it with `}`");
    } else if parser.errors.len() == reported && end < tokens.len() {
        line(parser, tokens.skip(end), true);
    }
    let is_broken = parser.errors.len() > reported;
    Some(Test { range: tokens.take(end).range(), name, diagram, clauses, is_broken })
}

fn clauses(parser: &mut Parser<'_>, mut tokens: Tokens<'_>) -> Vec<Clause> {
    let mut clauses = Vec::new();
    while !tokens.is_empty() {
        let clause = tokens.take(clause_length(parser, tokens));
        if let Some(Line::Clause(kind)) = line(parser, clause, false) {
            clauses.push(Clause { range: clause.range(), kind });
        }
        tokens = tokens.skip(clause.len());
    }
    clauses
}

/// A clause runs to the next keyword that could not be a name or the `then` of an `if`.
fn clause_length(parser: &Parser<'_>, tokens: Tokens<'_>) -> usize {
    use Token::*;
    let mut open_conditions = 0;
    let starts_clause = |&index: &usize| {
        let lexeme = tokens.lexemes[index];
        let is_keyword = match lexeme.token {
            If => {
                open_conditions += 1;
                false
            }
            Then if open_conditions > 0 => {
                open_conditions -= 1;
                false
            }
            Then => return true,
            Name => keyword(parser.text(lexeme.range)).is_some_and(Symbol::starts_clause),
            _ => false,
        };
        is_keyword
            && !matches!(
                tokens.at(index + 1),
                Some(Dot | Arrow | Colon | Equal | Comma | CloseCurly | CloseRound)
            )
            && (index > 1 && tokens.lexemes[index - 1].token.ends_operand()
                || parser.starts_line(tokens, index))
    };
    (1..tokens.len()).find(starts_clause).unwrap_or(tokens.len())
}

fn line(parser: &mut Parser<'_>, tokens: Tokens<'_>, is_heading: bool) -> Option<Line> {
    let first = tokens.lexemes[0].range;
    let word = parser.text(first);
    if !keyword(word)
        .is_some_and(|symbol| if is_heading { word == "test" } else { symbol.starts_clause() })
    {
        let (wanted, help) = match is_heading {
            true => ("`test`", "write `test NAME of DIAGRAM { … }`; a comment starts with `--`"),
            false => (
                "a clause",
                "start it with `given`, `setup`, `when`, `assume`, `input`, `witness`, `sends` or `then`",
            ),
        };
        parser.error(first, format!("expected {wanted}, found `{word}`"), help);
        return None;
    }
    let symbols = Scanner::scan(parser, tokens);
    let (range, message) = match LineParser::new().parse(parser, symbols) {
        Ok(line) => return Some(line),
        Err(ParseError::UnrecognizedToken { token: (start, _, end), .. }) => {
            let range = TextRange::new(start, end);
            (range, format!("`{}` does not fit here", parser.text(range)))
        }
        Err(_) => (tokens.range(), format!("this `{word}` is not complete")),
    };
    parser.error(range, message, form_of(word));
    None
}

fn form_of(keyword: &str) -> &'static str {
    match keyword {
        "test" => "write `test NAME of DIAGRAM {`, with an odd name in double quotes",
        "given" => {
            "write `given name : Class { property = value }` or `given Class::property = value`"
        }
        "setup" | "when" => {
            "write a call, words in double quotes, or a delay such as `after 500 ms`"
        }
        "assume" => "write `assume \"words\"` or `assume not \"words\"`",
        "input" => "write a value, or `throws Name`",
        "sends" => "write calls separated by commas, or `nothing`",
        _ => {
            "write a condition, words in double quotes, `throws Name`, `refused`, or `in State, State`"
        }
    }
}
