//! Terms to Z3, and Z3's values back.

use std::collections::BTreeSet;
use std::fmt::Write;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::ToPrimitive;
use z3::ast::{self, Ast, Bool, Dynamic, Int, Real, Regexp};
use z3::{FuncDecl, Model};

use crate::term::{Constant, Node, Operator, Sort, Term};

const SHORT_COUNT: usize = 4;

pub(super) struct Translation<'a> {
    nodes: &'a [Node],
    translated: Vec<Dynamic>,
    /// Of the variables that stand for counts.
    pub(super) definitions: Vec<Bool>,
    /// Strings that are only tested for equality are numbered, which spares Z3's slow theory of them.
    /// A constant's number is its place among the nodes.
    numbers_strings: bool,
}

impl<'a> Translation<'a> {
    pub(super) fn new(nodes: &'a [Node]) -> Self {
        let looks_inside_string = |node: &Node| {
            use Operator::{Equal, Function, IsPlain, Ite};
            !matches!(node.operator, Equal | Ite | Function(_) | IsPlain | Operator::ForAll)
                && node.arguments.iter().any(|term| nodes[term.index()].sort == Sort::String)
        };
        let numbers_strings = !nodes.iter().any(looks_inside_string);
        let mut translation =
            Self { nodes, translated: Vec::new(), definitions: Vec::new(), numbers_strings };
        let is_ground = nodes.iter().all(|node| node.operator != Operator::ForAll);
        for node in nodes {
            let mut translated = translation.node(node);
            // Z3 would copy a count's every addend into each comparison of it.
            if is_ground && node.operator == Operator::Count && node.arguments.len() > SHORT_COUNT {
                let name = Dynamic::from(Int::fresh_const("count"));
                translation.definitions.push(name.eq(&translated));
                translated = name;
            }
            translation.translated.push(translated);
        }
        translation
    }

    /// Whether it takes the theory of strings or nonlinear arithmetic, in which Z3 labours even over terms
    /// that do not matter to a check.
    pub(super) fn is_hard(&self) -> bool {
        let is_variable =
            |term: &Term| !matches!(self.nodes[term.index()].operator, Operator::Constant(_));
        let is_nonlinear = |node: &Node| match node.operator {
            Operator::Multiply => node.arguments.iter().all(is_variable),
            Operator::Divide => is_variable(&node.arguments[1]),
            _ => false,
        };
        !self.numbers_strings || self.nodes.iter().any(is_nonlinear)
    }

    pub(super) fn boolean(&self, term: Term) -> Bool {
        self.typed(term)
    }

    fn typed<T: TryFrom<Dynamic, Error = String>>(&self, term: Term) -> T {
        T::try_from(self.translated[term.index()].clone()).expect("terms are well sorted")
    }

    fn each<T: TryFrom<Dynamic, Error = String>>(&self, terms: &[Term]) -> Vec<T> {
        terms.iter().map(|&term| self.typed(term)).collect()
    }

    fn sort(&self, sort: Sort) -> z3::Sort {
        match sort {
            Sort::Boolean => z3::Sort::bool(),
            Sort::Integer => z3::Sort::int(),
            Sort::Real => z3::Sort::real(),
            Sort::String if self.numbers_strings => z3::Sort::int(),
            Sort::String => z3::Sort::string(),
            Sort::Object => z3::Sort::uninterpreted("Object".into()),
        }
    }

    fn node(&self, node: &Node) -> Dynamic {
        let arguments = &node.arguments[..];
        let untyped = |place: usize| &self.translated[arguments[place].index()];
        let all_untyped = || (0..arguments.len()).map(|place| untyped(place) as &dyn Ast);
        match &node.operator {
            Operator::Constant(constant) => self.constant(constant),
            Operator::Function(symbol) => {
                let sorts = arguments.iter().map(|term| self.sort(self.nodes[term.index()].sort));
                let domain: Vec<_> = sorts.collect();
                let domain: Vec<_> = domain.iter().collect();
                FuncDecl::new(*symbol, &domain, &self.sort(node.sort))
                    .apply(&all_untyped().collect::<Vec<_>>())
            }
            Operator::Open(_) | Operator::Bound(..) => {
                Dynamic::fresh_const("bound", &self.sort(node.sort))
            }
            Operator::ForAll => {
                let body = arguments.len() - 1;
                let variables: Vec<_> = all_untyped().take(body).collect();
                ast::forall_const(&variables, &[], &self.boolean(arguments[body])).into()
            }
            Operator::Not => self.boolean(arguments[0]).not().into(),
            Operator::And => Bool::and(&self.each::<Bool>(arguments)).into(),
            Operator::Ite => self.boolean(arguments[0]).ite(untyped(1), untyped(2)),
            Operator::Equal => untyped(0).eq(untyped(1)).into(),
            Operator::AtLeast(least) => ast::atleast(&self.each(arguments), *least).into(),
            Operator::Count => {
                let (one, zero) = (Int::from_i64(1), Int::from_i64(0));
                let addends = arguments.iter().map(|&term| self.boolean(term).ite(&one, &zero));
                Int::add(&addends.collect::<Vec<_>>()).into()
            }
            operator => match self.nodes[arguments[0].index()].sort {
                Sort::String => self.on_strings(operator, arguments),
                Sort::Real => on_reals(operator, &self.each(arguments)),
                _ => on_integers(operator, &self.each(arguments)),
            },
        }
    }

    fn constant(&self, constant: &Constant) -> Dynamic {
        let integer = |value: &BigInt| value.to_string().parse::<Int>().expect("it is a numeral");
        match constant {
            Constant::Boolean(value) => Bool::from_bool(*value).into(),
            Constant::Integer(value) => integer(value).into(),
            Constant::Real(value) => {
                Real::from_rational_str(&value.numer().to_string(), &value.denom().to_string())
                    .expect("it is a numeral")
                    .into()
            }
            Constant::String(_) if self.numbers_strings => {
                Int::from_u64(self.translated.len() as u64).into()
            }
            Constant::String(text) => ast::String::from(escape(text)).into(),
        }
    }

    fn on_strings(&self, operator: &Operator, arguments: &[Term]) -> Dynamic {
        let text = |place: usize| self.typed::<ast::String>(arguments[place]);
        let integer = |place: usize| self.typed::<Int>(arguments[place]);
        match operator {
            Operator::IsPlain if self.numbers_strings => Bool::from_bool(true).into(),
            Operator::IsPlain => text(0).regex_matches(&self.plain_character().plus()).into(),
            Operator::Concat => ast::String::concat(&[text(0), text(1)]).into(),
            Operator::Length => text(0).length().into(),
            Operator::Substring => text(0).substr(integer(1), integer(2)).into(),
            Operator::Contains => text(0).contains(text(1)).into(),
            _ => text(0).str_le(text(1)).into(),
        }
    }

    /// A lower-case letter, or a character that the problem mentions and so may call for.
    fn plain_character(&self) -> Regexp {
        let texts = self.nodes.iter().filter_map(|node| match &node.operator {
            Operator::Constant(Constant::String(text)) => Some(text.chars()),
            _ => None,
        });
        let others: BTreeSet<_> = texts.flatten().filter(|it| !it.is_ascii_lowercase()).collect();
        let others = others.into_iter().map(|it| Regexp::literal(&escape(&it.to_string())));
        Regexp::union(&others.chain([Regexp::range(&'a', &'z')]).collect::<Vec<_>>())
    }

    pub(super) fn holds(&self, model: &Model, term: Term) -> bool {
        self.value(model, term) == Some(Constant::Boolean(true))
    }

    /// Absent for an irrational number, or a character that Unicode lacks.
    pub(super) fn value(&self, model: &Model, term: Term) -> Option<Constant> {
        let value = model.eval(&self.translated[term.index()], true)?;
        // Z3 leaves some comparisons of string literals unevaluated.
        let value = if value.num_children() > 0 { value.simplify() } else { value };
        Some(match self.nodes[term.index()].sort {
            Sort::Boolean => Constant::Boolean(value.as_bool()?.as_bool()?),
            Sort::Real => Constant::Real(Box::new(number(&value)?)),
            Sort::String if self.numbers_strings => self.numbered_string(number(&value)?.numer()),
            Sort::String => Constant::String(spelled(&value)?),
            Sort::Integer | Sort::Object => Constant::Integer(number(&value)?.to_integer()),
        })
    }

    fn numbered_string(&self, number: &BigInt) -> Constant {
        let node = number.to_usize().and_then(|place| self.nodes.get(place));
        if let Some(Operator::Constant(known @ Constant::String(_))) = node.map(|n| &n.operator) {
            return known.clone();
        }
        let mut text = format!("text{number}");
        let is_taken = |text: &str| {
            let operator = Operator::Constant(Constant::String(text.into()));
            self.nodes.iter().any(|node| node.operator == operator)
        };
        while is_taken(&text) {
            text.push('x');
        }
        Constant::String(text)
    }
}

fn on_integers(operator: &Operator, arguments: &[Int]) -> Dynamic {
    match operator {
        Operator::Add => Int::add(arguments).into(),
        Operator::Multiply => Int::mul(arguments).into(),
        Operator::Divide => arguments[0].div(&arguments[1]).into(),
        Operator::ToReal => arguments[0].to_real().into(),
        _ => arguments[0].le(&arguments[1]).into(),
    }
}

fn on_reals(operator: &Operator, arguments: &[Real]) -> Dynamic {
    match operator {
        Operator::Add => Real::add(arguments).into(),
        Operator::Multiply => Real::mul(arguments).into(),
        Operator::Divide => arguments[0].div(&arguments[1]).into(),
        Operator::Floor => arguments[0].to_int().into(),
        _ => arguments[0].le(&arguments[1]).into(),
    }
}

/// Reads a numeral such as `7`, `(- 2.0)` or `(- (/ 1.0 3.0))`.
fn number(value: &Dynamic) -> Option<BigRational> {
    if let Some(small) = value.as_int().and_then(|integer| integer.as_i64()) {
        return Some(BigInt::from(small).into());
    }
    let text = value.to_string();
    let words = text.split(['(', ')', '/', '-', ' ', '\n']).filter(|word| !word.is_empty());
    let parts = words.map(|word| word.strip_suffix(".0").unwrap_or(word).parse::<BigInt>().ok());
    let magnitude = match &parts.collect::<Option<Vec<_>>>()?[..] {
        [whole] => whole.clone().into(),
        [numerator, denominator] => BigRational::new(numerator.clone(), denominator.clone()),
        _ => return None,
    };
    Some(if text.contains('-') { -magnitude } else { magnitude })
}

/// Z3 may give a string as a concatenation of literals and their repetitions.
fn spelled(value: &Dynamic) -> Option<String> {
    const LONGEST: usize = 1 << 20;
    match (&value.safe_decl().ok()?.name()[..], &value.children()[..]) {
        (_, []) => unescape(&value.as_string()?.as_string()?),
        ("str.++" | "seq.++", parts) => parts.iter().map(spelled).collect(),
        ("str.power" | "seq.power", [text, times]) => {
            let (text, times) = (spelled(text)?, number(times)?.to_usize()?);
            (text.len().checked_mul(times)? <= LONGEST).then(|| text.repeat(times))
        }
        _ => None,
    }
}

fn escape(text: &str) -> String {
    text.chars().fold(String::new(), |mut escaped, character| {
        let _ = write!(escaped, "\\u{{{:x}}}", u32::from(character));
        escaped
    })
}

fn unescape(escaped: &str) -> Option<String> {
    let mut parts = escaped.split("\\u{");
    let mut text = parts.next()?.to_owned();
    for part in parts {
        let (code, rest) = part.split_once('}')?;
        text.push(char::from_u32(u32::from_str_radix(code, 16).ok()?)?);
        text.push_str(rest);
    }
    Some(text)
}
