//! Titles and styling, which every language has.

use super::fault::{Fault, Outcome, looks_linked};
use super::reader::{Reader, Shape, Terminator};
use super::{Builder, Language};
use crate::diagram::lex::{Cursor, QUOTES, is_name};
use crate::diagram::statement::Ending;
use crate::preprocess::is_directive;

/// A terminator that is `end` and one word.
macro_rules! end {
    ($phrase:literal) => {
        Terminator { name: $phrase, accepts: |line| Cursor::new(line).is_phrase(&[$phrase]) }
    };
}

/// Reads one statement of any language.
pub(super) fn statement<'a>(
    reader: &mut Reader<'a>,
    builder: &mut dyn Builder<'a>,
    line: &'a str,
) -> Outcome<'a> {
    let mut cursor = Cursor::new(line);
    let keyword = cursor.keyword();
    // In these, a class or state may be called `Header` or `Title`.
    if matches!(reader.language, Language::Class | Language::State) && looks_linked(cursor) {
        return match builder.statement(reader, line) {
            Err(fault) if fault.is_syntax() => {
                shared(reader, keyword.bytes(), cursor, line).unwrap_or(Err(fault))
            }
            outcome => outcome,
        };
    }
    shared(reader, keyword.bytes(), cursor, line).unwrap_or_else(|| builder.statement(reader, line))
}

/// `None` if the line is not one of the shared statements.
fn shared<'a>(
    reader: &mut Reader<'a>,
    keyword: &[u8],
    mut cursor: Cursor<'a>,
    line: &'a str,
) -> Option<Outcome<'a>> {
    let is_apart = cursor.skip_space();
    let is_graph = !matches!(reader.language, Language::Sequence | Language::Activity);
    let is_known = match keyword {
        b"" => return unworded(reader, line),
        b"title" if cursor.at_end() => {
            let (text, outcome) = reader.text_until(line, end!("end title"), Shape::Block);
            reader.title = reader.label(Some(text.trim()));
            return Some(outcome);
        }
        b"title" => {
            reader.title = Some(reader.text(caption(cursor, is_apart)?));
            true
        }
        b"caption" if cursor.at_end() => return skip_text(reader, line, end!("end caption")),
        b"header" if cursor.at_end() => return skip_text(reader, line, end!("end header")),
        b"footer" if cursor.at_end() => return skip_text(reader, line, end!("end footer")),
        b"legend" if is_legend_position(cursor) => {
            return skip_text(reader, line, end!("end legend"));
        }
        b"caption" | b"header" | b"footer" | b"legend" | b"mainframe" => {
            caption(cursor, is_apart).is_some()
        }
        b"left" | b"right" | b"center" if { cursor }.eat_any_phrase(&["header", "footer"]) => {
            let keyword = cursor.keyword();
            return shared(reader, keyword.bytes(), cursor, line);
        }
        b"left" => is_graph && cursor.is_phrase(&["to right direction"]),
        b"top" => is_graph && cursor.is_phrase(&["to bottom direction"]),
        b"skinparam" | b"skinparamlocked" => return skin_parameter(reader, cursor, line),
        b"sprite" if is_apart => return sprite(reader, cursor, line),
        b"hide" | b"show" => is_hide(cursor, reader.language),
        b"remove" | b"restore" => is_graph && is_apart,
        b"set" => {
            reader.has_scoped_names |= line.ends_with("::");
            cursor.eat_any_phrase(&["separator", "namespaceseparator"]) && !cursor.at_end()
        }
        b"skin" => is_apart && cursor.rest.chars().all(is_name),
        b"scale" | b"page" | b"minwidth" => is_apart && is_size(cursor),
        b"rotate" | b"footbox" => cursor.at_end() || cursor.is_phrase(&["on", "off"]),
        b"url" => is_apart && cursor.rest.ends_with("]]") && !looks_linked(cursor),
        _ => false,
    };
    is_known.then_some(Ok(()))
}

/// Statements that do not start with a word.
fn unworded<'a>(reader: &mut Reader<'a>, line: &'a str) -> Option<Outcome<'a>> {
    let mut cursor = Cursor::new(line);
    match cursor.peek() {
        b'@' => cursor.eat("@start").then_some(Ok(())),
        b'<' if cursor.eat("<style") => {
            const END: Terminator = Terminator {
                name: "</style>",
                accepts: |line| Cursor::new(line).eat_any(&["</style>", "<style>"]),
            };
            Some(if cursor.rest == ">" {
                reader.text_until(line, END, Shape::Block).1
            } else {
                Ok(())
            })
        }
        b'!' if cursor.eat_any_phrase(&["!pragma", "!assume"]) => Some(Ok(())),
        // None outlives the preprocessor, but the formatter reads text as it is written.
        b'!' if is_directive(line) => {
            cursor.take(1);
            cursor.eat_any(&["unquoted ", "final "]);
            let has_body = cursor.eat_any_phrase(&["procedure", "function", "definelong"])
                && !cursor.rest.contains("return ");
            const END: Terminator = Terminator {
                name: "!endprocedure",
                accepts: |line| {
                    Cursor::new(line).is_phrase(&[
                        "!end procedure",
                        "!end function",
                        "!end definelong",
                    ])
                },
            };
            Some(if has_body { reader.text_until(line, END, Shape::Fixed).1 } else { Ok(()) })
        }
        _ => None,
    }
}

fn skip_text<'a>(
    reader: &mut Reader<'a>,
    line: &'a str,
    terminator: Terminator,
) -> Option<Outcome<'a>> {
    Some(reader.text_until(line, terminator, Shape::Fixed).1)
}

/// The text of `title text` or `title : "text"`.
fn caption(mut cursor: Cursor<'_>, is_apart: bool) -> Option<&str> {
    (cursor.eat(":") || is_apart).then_some(())?;
    let text = cursor.after_space().rest;
    let unquoted = text.strip_prefix(QUOTES).and_then(|text| text.strip_suffix(QUOTES));
    unquoted.or(text.contains(is_name).then_some(text))
}

fn is_legend_position(mut cursor: Cursor) -> bool {
    cursor.eat_any_phrase(&["top", "bottom"]);
    cursor.skip_space();
    cursor.at_end() || cursor.is_phrase(&["left", "right", "center"])
}

fn is_size(mut cursor: Cursor) -> bool {
    cursor.eat_phrase("max");
    let numbers = cursor.take_while(|it| it.is_ascii_digit() || " \t./*xX".contains(it));
    numbers.contains(|it: char| it.is_ascii_digit())
        && (cursor.at_end() || cursor.is_phrase(&["width", "height"]))
}

fn is_hide(mut cursor: Cursor, language: Language) -> bool {
    const PARTS: &[&str] = &[
        "member",
        "attribute",
        "field",
        "method",
        "circle",
        "circled",
        "stereotype",
        "description",
        "footbox",
    ];
    let last = cursor.rest.rsplit(char::is_whitespace).next().unwrap_or_default();
    if Cursor::new(last.trim_end_matches(['s', 'S'])).is_phrase(PARTS) {
        return true;
    }
    cursor.eat("-class ");
    match language {
        Language::Sequence => cursor.is_phrase(&["unlinked", "@unlinked"]),
        Language::Activity => false,
        _ => {
            !last.is_empty()
                && (cursor.rest == last || cursor.rest.starts_with("<<") && last.ends_with(">>"))
        }
    }
}

fn skin_parameter<'a>(
    reader: &mut Reader<'a>,
    mut cursor: Cursor<'a>,
    line: &'a str,
) -> Option<Outcome<'a>> {
    cursor.take_while(is_name);
    if cursor.rest.starts_with("<<") {
        cursor.rest = cursor.rest.split_once(">>")?.1;
        cursor.take_while(is_name);
    }
    let is_apart = cursor.skip_space();
    if cursor.rest != "{" && !(cursor.at_end() && reader.opens_strictly(Ending::None)) {
        return (is_apart && !cursor.rest.contains(['{', '}'])).then_some(Ok(()));
    }
    Some(skip_braces(reader, line))
}

/// Skips to the `}` that matches a `{` just read.
pub(super) fn skip_braces<'a>(reader: &mut Reader<'a>, opener: &'a str) -> Outcome<'a> {
    let mark = reader.lines.mark();
    let mut depth = 1usize;
    while let Some(line) = reader.next_line_towards("matching }") {
        reader.lay_out(reader.range(line), depth - usize::from(line.starts_with('}')), Shape::Line);
        let unescaped = line.replace("\\\\", "").replace("\\\"", "");
        let count = |brace| {
            unescaped
                .split('"')
                .step_by(2)
                .map(|unquoted| unquoted.matches(brace).count())
                .sum::<usize>()
        };
        depth = (depth + count('{')).saturating_sub(count('}'));
        if depth == 0 {
            return Ok(());
        }
    }
    reader.lines.reset(mark);
    Err(reader.unclosed(opener, "}", &mut Vec::new()))
}

fn sprite<'a>(
    reader: &mut Reader<'a>,
    mut cursor: Cursor<'a>,
    line: &'a str,
) -> Option<Outcome<'a>> {
    const END: Terminator = Terminator {
        name: "end sprite",
        accepts: |line| line.ends_with('}') || Cursor::new(line).is_phrase(&["end sprite"]),
    };
    const END_SVG: Terminator =
        Terminator { name: "</svg>", accepts: |line| line.ends_with("</svg>") };
    cursor.eat("$");
    cursor.take_some(|it| is_name(it) || it == '-').filter(|name| !name.starts_with("--"))?;
    match cursor.rest.trim_start() {
        "" => Some(Err(Fault::Unknown)),
        image if image.starts_with("<svg") && !image.ends_with("</svg>") => {
            skip_text(reader, line, END_SVG)
        }
        image if image.ends_with('{') => skip_text(reader, line, END),
        _ => Some(Ok(())),
    }
}
