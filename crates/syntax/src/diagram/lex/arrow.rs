//! Arrows, a small language of their own in each kind of diagram.

use super::Mode;
use super::cursor::{Cursor, QUOTES, is_word};
use crate::diagram::structure::Head;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Arrow {
    pub(crate) left: Head,
    pub(crate) right: Head,
    pub(crate) dotted: bool,
    pub(crate) hidden: bool,
    /// `->>`.
    pub(crate) thin: bool,
    /// `->x`.
    pub(crate) crossed: bool,
}

const LEFT_HEADS: &[(&str, Head)] = &[
    ("<|:", Head::Triangle),
    ("<||", Head::Triangle),
    ("<|", Head::Triangle),
    ("<<", Head::Arrow),
    ("<_", Head::Arrow),
    ("<", Head::Arrow),
    ("*", Head::Composition),
    ("o", Head::Aggregation),
    ("||", Head::ExactlyOne),
    ("|o", Head::ZeroOrOne),
    ("}o", Head::ZeroOrMany),
    ("}|", Head::OneOrMany),
    ("}", Head::OneOrMany),
    ("^", Head::Triangle),
    ("+", Head::Plus),
    ("x", Head::Cross),
    ("()", Head::Other),
    ("))", Head::Other),
    ("0)", Head::Other),
    ("0", Head::Other),
    ("@", Head::Other),
    ("#", Head::Other),
    (")", Head::Other),
];

const RIGHT_HEADS: &[(&str, Head)] = &[
    (">>", Head::Arrow),
    (">", Head::Arrow),
    (":|>", Head::Triangle),
    ("||>", Head::Triangle),
    ("|>", Head::Triangle),
    ("*", Head::Composition),
    ("o{", Head::ZeroOrMany),
    ("o|", Head::ZeroOrOne),
    ("o", Head::Aggregation),
    ("||", Head::ExactlyOne),
    ("|{", Head::OneOrMany),
    ("{", Head::OneOrMany),
    ("_>", Head::Arrow),
    ("\\\\", Head::Arrow),
    ("//", Head::Arrow),
    ("^", Head::Triangle),
    ("+", Head::Plus),
    ("x", Head::Cross),
    ("()", Head::Other),
    ("((", Head::Other),
    ("(0", Head::Other),
    ("(", Head::Other),
    ("0", Head::Other),
    ("@", Head::Other),
    ("#", Head::Other),
];

const STYLES: &[&str] =
    &["dotted", "dashed", "plain", "bold", "hidden", "norank", "single", "node"];
const DIRECTIONS: &[&str] = &["left", "right", "down", "up", "le", "ri", "do", "l", "r", "u", "d"];

impl Arrow {
    const PLAIN: Arrow = Arrow {
        left: Head::None,
        right: Head::None,
        dotted: false,
        hidden: false,
        thin: false,
        crossed: false,
    };

    pub(crate) fn scan(cursor: &mut Cursor, mode: Mode) -> Option<Arrow> {
        cursor.attempt(|cursor| {
            let mut arrow = Arrow::PLAIN;
            match mode {
                Mode::Message => arrow.message(cursor)?,
                Mode::Transition => arrow.transition(cursor)?,
                Mode::LegacyArrow => {
                    arrow.shaft(cursor, |it| matches!(it, '-' | '.'))?;
                    cursor.eat(">").then_some(())?;
                }
                _ => arrow.relation(cursor, mode)?,
            }
            Some(arrow)
        })
    }

    /// The `->` or `-[#red]->` of an activity.
    pub(crate) fn skip_in_activity(cursor: &mut Cursor) -> bool {
        let mut arrow = Arrow::PLAIN;
        cursor
            .attempt(|cursor| arrow.shaft(cursor, |it| it == '-').filter(|()| cursor.eat(">")))
            .is_some()
    }

    /// `[#red,dashed]`.
    fn style(&mut self, cursor: &mut Cursor) {
        cursor.attempt(|cursor| {
            for item in cursor.between('[', ']')?.split([',', ';']) {
                let mut item = Cursor::new(item);
                self.hidden |= item.is_phrase(&["hidden"]);
                let is_known = if item.eat_any(&["#", "thickness="]) {
                    item.take_some(is_word).is_some()
                } else {
                    item.eat_any(STYLES)
                };
                (is_known && item.at_end()).then_some(())?;
            }
            Some(())
        });
    }

    /// The line between the heads, with its style and direction.
    fn shaft(&mut self, cursor: &mut Cursor, is_line: impl Fn(char) -> bool + Copy) -> Option<()> {
        let first = cursor.take_some(is_line)?;
        self.style(cursor);
        if cursor.peek().is_ascii_alphabetic() {
            cursor.attempt(|cursor| {
                let found = cursor.eat_any(DIRECTIONS) && !cursor.rest.starts_with(is_word)
                    || cursor.eat("0");
                (found && !matches!(cursor.after_space().peek(), 0 | b':')).then_some(())
            });
        }
        if matches!(cursor.peek(), b'(' | b'0' | b'*') {
            cursor.attempt(|socket| {
                (socket.eat_any(&["(0)", "(0", "0)", "0", "*"]) && socket.rest.starts_with(is_line))
                    .then_some(())
            });
        }
        self.style(cursor);
        let second = cursor.take_while(is_line);
        self.dotted = first.bytes().chain(second.bytes()).any(|byte| byte == b'.');
        Some(())
    }

    fn relation(&mut self, cursor: &mut Cursor, mode: Mode) -> Option<()> {
        let is_line = |it| matches!(it, '-' | '=' | '.') || it == '~' && mode == Mode::Link;
        if !cursor.rest.starts_with(is_line) {
            self.left = LEFT_HEADS.iter().find(|(text, _)| cursor.eat(text))?.1;
        }
        self.shaft(cursor, is_line)?;
        if cursor.peek() != b' ' {
            let found = RIGHT_HEADS
                .iter()
                .find(|(text, _)| cursor.attempt(|it| right_head(it, text, mode)).is_some());
            self.right = found.map_or(Head::None, |(_, head)| *head);
        }
        Some(())
    }

    fn transition(&mut self, cursor: &mut Cursor) -> Option<()> {
        cursor.eat_any(&["x", "o "]);
        if !cursor.eat("<") {
            self.shaft(cursor, |it| it == '-')?;
            self.right = cursor.eat(">").then_some(Head::Arrow)?;
            cursor.attempt(|cursor| {
                (cursor.eat("o") && cursor.at_space() && before_name(*cursor)).then_some(())
            });
            return Some(());
        }
        self.left = Head::Arrow;
        if cursor.peek() != b'-' {
            self.style(cursor);
            cursor.eat_any(DIRECTIONS);
            self.style(cursor);
        }
        self.shaft(cursor, |it| it == '-')?;
        cursor.attempt(|cursor| {
            (cursor.eat("x") && !cursor.rest.starts_with(is_word) && before_name(*cursor))
                .then_some(())
        });
        Some(())
    }

    fn message(&mut self, cursor: &mut Cursor) -> Option<()> {
        let mut left_cross = false;
        if cursor.peek() != b'-' {
            cursor.eat_any(&["[", "]", "?"]);
            left_cross = cursor.eat("x");
            cursor.eat("o");
            slant(cursor);
            self.left = self.message_head(cursor, b'<');
            cursor.eat("_");
        }
        let mut length = cursor.take_while(|it| it == '-').len();
        self.style(cursor);
        length += cursor.take_while(|it| it == '-').len();
        self.dotted = length > 1;
        cursor.attempt(|cursor| (cursor.eat("_") && cursor.peek() == b'>').then_some(()));
        self.right = self.message_head(cursor, b'>');
        let mut right_cross = false;
        if cursor.peek() != b' ' {
            slant(cursor);
            right_cross = message_mark(cursor, "x");
            message_mark(cursor, "o");
            cursor.eat_any(&["]", "[", "?"]);
        }
        if self.left == Head::None && (left_cross || right_cross) {
            self.right = Head::Arrow;
        }
        self.crossed = if self.right == Head::Arrow { right_cross } else { left_cross };
        (length > 0 && (self.left, self.right) != (Head::None, Head::None)).then_some(())
    }

    fn message_head(&mut self, cursor: &mut Cursor, full: u8) -> Head {
        let head = cursor.peek();
        if head != full && head != b'/' && head != b'\\' {
            return Head::None;
        }
        let doubled = cursor.peek_at(1) == head;
        self.thin |= doubled;
        cursor.take(1 + usize::from(doubled));
        Head::Arrow
    }
}

/// The `(10)` of a slanted message.
fn slant(cursor: &mut Cursor) {
    cursor.attempt(|cursor| {
        cursor.between('(', ')').filter(|it| it.bytes().all(|byte| byte.is_ascii_digit()))
    });
}

/// An `x` or `o` after a message's head, unless it is the receiver's name.
fn message_mark(cursor: &mut Cursor, mark: &str) -> bool {
    let is_mark =
        |it: &Cursor| matches!(it.peek(), b']' | b'[' | b'?') || it.at_space() && before_name(*it);
    cursor.attempt(|cursor| (cursor.eat(mark) && is_mark(cursor)).then_some(())).is_some()
}

fn before_name(cursor: Cursor) -> bool {
    cursor
        .after_space()
        .rest
        .starts_with(|it| is_word(it) || QUOTES.contains(&it) || "[(=@.$".contains(it))
}

/// Consumes the head `text`, unless it is the start of the name that follows.
fn right_head(cursor: &mut Cursor, text: &str, mode: Mode) -> Option<()> {
    cursor.eat(text).then_some(())?;
    let is_head = if text.starts_with('(') {
        let before_shape = cursor.rest.starts_with(['(', '[', '"']);
        (mode == Mode::Relation || text != "()")
            && (cursor.at_space() || before_shape || !cursor.rest.contains(')'))
    } else if text.ends_with(is_word) {
        let before_actor = mode == Mode::Link && cursor.after_space().between(':', ':').is_some();
        !cursor.rest.starts_with(is_word)
            && (before_name(*cursor) || before_actor || cursor.rest.trim_start().starts_with('/'))
    } else {
        true
    };
    is_head.then_some(())
}
