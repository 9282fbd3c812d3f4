//! Breaks long lines as each target's usual formatter would, so that it finds nothing to change.

use std::ops::Range;

use super::Target;

/// rustfmt's limit on the arguments of a call that stay on one line.
const RUST_CALL_WIDTH: usize = 60;

pub(super) fn laid_out(code: &str, target: Target) -> String {
    let mut page = Page { target, text: String::with_capacity(code.len()) };
    for line in code.lines().map(str::trim_end) {
        let words = line.trim_start();
        page.statement(line.len() - words.len(), words);
    }
    page.text
}

struct Page {
    target: Target,
    text: String,
}

/// The text between a pair of brackets, and the items in it.
struct Group {
    inside: Range<usize>,
    commas: Vec<usize>,
}

impl Page {
    fn fits(&self, indent: usize, line: &str) -> bool {
        let width = |it: char| if it < '\u{2e80}' { 1 } else { 2 };
        indent + line.chars().map(width).sum::<usize>() <= [88, 100, 80, 100][self.target as usize]
    }

    fn push(&mut self, indent: usize, line: &str) {
        self.text.extend(std::iter::repeat_n(' ', indent));
        self.text.extend([line, "\n"]);
    }

    /// Each formatter has a way of its own with a long quantifier, so it is told to leave that alone.
    fn statement(&mut self, indent: usize, line: &str) {
        let is_assertion = line.starts_with("assert") || line.starts_with("expect(");
        let is_exempt = is_assertion
            && [", lambda ", ") => ", ", |"].iter().any(|mark| line.contains(mark))
            && (self.target == Target::Rust || !self.fits(indent, line));
        match self.target {
            Target::Vitest if is_exempt => self.push(indent, "// prettier-ignore"),
            Target::Rust if is_exempt => self.push(indent, "#[rustfmt::skip]"),
            _ => {}
        }
        self.put(indent, line);
        if is_exempt && self.target == Target::Pytest {
            self.text.insert_str(self.text.len() - 1, "  # fmt: skip");
        }
    }

    fn put(&mut self, indent: usize, line: &str) {
        let fits = self.fits(indent, line);
        if let Some(marker) = ["# ", "// "].into_iter().find(|it| line.starts_with(it)) {
            return self.comment(indent, marker, &line[marker.len()..]);
        }
        if self.target == Target::Junit
            && !fits
            && let Some((variable, value)) = line.split_once(" = ").filter(|it| !it.0.contains('"'))
        {
            self.push(indent, &format!("{variable} ="));
            return self.put(indent + 4, value);
        }
        let groups = groups(line, self.target);
        let Some(group) = groups.iter().max_by_key(|group| group.inside.len()) else {
            return self.push(indent, line);
        };
        let is_crowded = self.target == Target::Rust
            && !line.contains("fn ")
            && !lone_call(line, group).as_ref().unwrap_or(group).commas.is_empty()
            && group.inside.len() > RUST_CALL_WIDTH;
        let is_function = line.starts_with("lambda ") || line.starts_with('|');
        if fits && !is_crowded || is_function {
            return self.push(indent, line);
        }
        let group = match self.target {
            Target::Rust => lone_call(line, group).unwrap_or_else(|| group.shifted(0)),
            Target::Vitest => {
                let has_room = |it: &Group| self.fits(indent, &line[..it.inside.start]);
                let last = groups.last().map(|last| last.shifted(0));
                hugged_list(line, &groups)
                    .into_iter()
                    .chain(last)
                    .find(has_room)
                    .unwrap_or_else(|| group.shifted(0))
            }
            _ => group.shifted(0),
        };
        self.split(indent, line, &group);
    }

    fn split(&mut self, indent: usize, line: &str, Group { inside, commas }: &Group) {
        let (head, tail) = (&line[..inside.start], &line[inside.end..]);
        let starts = std::iter::once(inside.start).chain(commas.iter().map(|comma| comma + 1));
        let ends = commas.iter().copied().chain([inside.end]);
        let inner = indent + if self.target == Target::Vitest { 2 } else { 4 };
        self.push(indent, head);
        if self.target == Target::Junit && self.fits(inner, &line[inside.start..]) {
            return self.push(inner, &line[inside.start..]);
        }
        for (start, end) in starts.zip(ends) {
            let ending = match self.target {
                Target::Junit if end == inside.end => tail,
                Target::Rust if end == inside.end && head.ends_with("!(") => "",
                _ => ",",
            };
            self.put(inner, &format!("{}{ending}", line[start..end].trim()));
        }
        if self.target != Target::Junit {
            self.push(indent, tail);
        }
    }

    fn comment(&mut self, indent: usize, marker: &str, words: &str) {
        let mut line = String::new();
        for word in words.split(' ') {
            if !line.is_empty() && !self.fits(indent, &format!("{line} {word}")) {
                self.push(indent, &std::mem::take(&mut line));
            }
            line.extend([if line.is_empty() { marker } else { " " }, word]);
        }
        self.push(indent, &line);
    }
}

impl Group {
    fn shifted(&self, by: usize) -> Self {
        let commas = self.commas.iter().map(|comma| comma + by).collect();
        Self { inside: self.inside.start + by..self.inside.end + by, commas }
    }
}

/// rustfmt keeps a sole argument that is a call on the line of its own call.
fn lone_call(line: &str, outer: &Group) -> Option<Group> {
    let argument = &line[outer.inside.clone()];
    let inner = groups(argument, Target::Rust).pop()?;
    let is_lone = outer.commas.is_empty()
        && inner.inside.end + 1 == argument.len()
        && !argument[..inner.inside.start].contains(' ');
    is_lone.then(|| inner.shifted(outer.inside.start))
}

/// Prettier keeps a last argument that is a list on the line of its call.
fn hugged_list(line: &str, outer: &[Group]) -> Option<Group> {
    let call = outer.last()?;
    let start = call.commas.last().map_or(call.inside.start, |comma| comma + 2);
    let last = line.get(start..call.inside.end).filter(|last| last.starts_with('['))?;
    Some(groups(last, Target::Vitest).first()?.shifted(start))
}

/// The outermost calls and lists that are not empty. A comma would change what other brackets mean.
fn groups(line: &str, target: Target) -> Vec<Group> {
    let (mut found, mut open) = (Vec::new(), None);
    let (mut depth, mut quote, mut previous) = (0, None, ' ');
    let mut characters = line.char_indices();
    while let Some((at, character)) = characters.next() {
        match (quote, character) {
            (Some(_), '\\') => drop(characters.next()),
            (Some(mark), _) => quote = (mark != character).then_some(mark),
            (None, '"') => quote = Some('"'),
            (None, '\'') if target != Target::Rust => quote = Some('\''),
            (None, '(' | '[' | '{') => {
                let follows_name = previous.is_alphanumeric() || previous == '_';
                let is_list = match character {
                    '(' => follows_name || previous == '!' && line[..at].contains("assert"),
                    '[' => !follows_name && !matches!(previous, ')' | ']' | '#'),
                    _ => false,
                };
                let is_negation = line[..at].ends_with(" !") || line[..at].ends_with("(!");
                if depth == 0 && is_list && !is_negation {
                    open = Some(Group { inside: at + 1..at + 1, commas: Vec::new() });
                }
                depth += 1;
            }
            (None, ')' | ']' | '}') => {
                depth -= 1;
                if let Some(mut group) = open.take_if(|_| depth == 0) {
                    group.inside.end = at;
                    found.extend((!group.inside.is_empty()).then_some(group));
                }
            }
            (None, ',') if depth == 1 => open.iter_mut().for_each(|group| group.commas.push(at)),
            _ => {}
        }
        previous = character;
    }
    found
}
