//! Faults in well-formed statements that stop PlantUML from drawing. Each check errs towards silence.

use memchr::memmem;

use super::fault::Fault;
use super::reader::Reader;
use crate::diagram::lex::{Lexer, Mode, Token, is_word};

/// CSS's colours, ArchiMate's layers and PlantUML's special values.
const COLORS: &str = "\
    aliceblue antiquewhite application aqua aquamarine automatic azure background beige bisque black \
    blanchedalmond blue blueviolet brown burlywood business cadetblue chartreuse chocolate coral cornflowerblue \
    cornsilk crimson cyan darkblue darkcyan darkgoldenrod darkgray darkgreen darkgrey darkkhaki darkmagenta \
    darkolivegreen darkorange darkorchid darkred darksalmon darkseagreen darkslateblue darkslategray darkslategrey \
    darkturquoise darkviolet deeppink deepskyblue dimgray dimgrey dodgerblue firebrick floralwhite forestgreen \
    fuchsia gainsboro ghostwhite gold goldenrod gray green greenyellow grey honeydew hotpink implementation \
    indianred indigo ivory khaki lavender lavenderblush lawngreen lemonchiffon lightblue lightcoral lightcyan \
    lightgoldenrodyellow lightgray lightgreen lightgrey lightpink lightsalmon lightseagreen lightskyblue \
    lightslategray lightslategrey lightsteelblue lightyellow lime limegreen linen magenta maroon mediumaquamarine \
    mediumblue mediumorchid mediumpurple mediumseagreen mediumslateblue mediumspringgreen mediumturquoise \
    mediumvioletred midnightblue mintcream mistyrose moccasin motivation navajowhite navy none oldlace olive \
    olivedrab orange orangered orchid palegoldenrod palegreen paleturquoise palevioletred papayawhip peachpuff \
    peru physical pink plum powderblue purple rebeccapurple red rosybrown royalblue saddlebrown salmon sandybrown \
    seagreen seashell sienna silver skyblue slateblue slategray slategrey snow springgreen steelblue strategy tan \
    teal technology thistle tomato transparent turquoise violet wheat white whitesmoke yellow yellowgreen";

/// A note usually stands this close to what it is about.
const NEARBY: usize = 2000;

fn is_color(name: &str) -> bool {
    // With a digit it may be a code, of which there are many forms.
    !name.bytes().all(|byte| byte.is_ascii_alphabetic())
        || name.bytes().all(|byte| byte.is_ascii_hexdigit())
        || COLORS.split(' ').any(|color| color.eq_ignore_ascii_case(name))
}

/// Reports the misspelt colours of a statement that parses in `mode`.
pub(super) fn colors<'a>(reader: &mut Reader<'a>, mode: Mode, text: &'a str) {
    if memchr::memchr(b'#', text.as_bytes()).is_none() {
        return;
    }
    for (start, _, end) in Lexer::new(mode, text).filter(|(_, token, _)| *token == Token::Color) {
        let color = &text[start + 1..end];
        // The parts of `#line:red;text:blue` are not checked by PlantUML.
        let is_plain = !color.contains([':', ';', '.', '#'])
            && !["text", "back", "header", "line", "shadowing"].contains(&color);
        if let Some(name) =
            color.split(['-', '\\', '|', '/']).find(|name| is_plain && !is_color(name))
        {
            let help = "Use a CSS colour such as `#lightblue`, or a code such as `#ADD8E6`.";
            reader.report(name, Fault::misplaced(format!("there is no colour `{name}`"), help));
        }
    }
}

/// Reports the `target` of the note that starts with `line` if no other line has that name.
pub(super) fn note_target<'a>(reader: &mut Reader<'a>, line: &'a str, target: &'a str) {
    let name = target.rsplit(['.', ':']).next().unwrap_or(target);
    let (source, note) = (reader.source, reader.range(line));
    let nearby = source.floor_char_boundary(usize::from(note.start()).saturating_sub(NEARBY));
    let find = |text: &str| {
        let is_whole = |&at: &usize| {
            !text[..at].ends_with(is_word) && !text[at + name.len()..].starts_with(is_word)
        };
        memmem::find_iter(text.as_bytes(), name).find(is_whole)
    };
    if !name.chars().all(is_word)
        || name.is_empty()
        || find(&source[nearby..note.start().into()]).is_some()
        || reader.search_left == 0
    {
        return;
    }
    let found = find(&source[..note.start().into()])
        .or_else(|| find(&source[note.end().into()..]).map(|_| source.len()));
    reader.search_left = reader.search_left.saturating_sub(found.unwrap_or(source.len()));
    if found.is_none() {
        let message = format!("this note is attached to `{target}`, which is not in the diagram");
        reader.report(
            target,
            Fault::misplaced(message, "Correct the name, or declare it above the note."),
        );
    }
}
