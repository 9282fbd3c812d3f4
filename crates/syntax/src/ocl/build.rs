//! The grammar's actions.

use super::text::unquote;
use super::{
    BinaryOperator, Binding, CollectionItem, CollectionKind, Declaration, Definition, Expression,
    ExpressionKind, Feature, Header, Identifier, Iteration, NESTING_LIMIT, Path, Source, Subject,
    TypeName, TypeNameKind,
};
use crate::{Name, SyntaxError, TextRange, TextSize};

/// What one run of the parser gives.
pub(crate) enum Piece {
    Expression(Expression),
    Expressions(Vec<Expression>),
    Type(TypeName),
    Header(Box<Header>),
    Definition(Box<Definition>),
    Declarations(Vec<Declaration>),
    Bindings(Vec<Binding>),
}

/// Left operands that wait for their right ones, in rising order of precedence.
pub(super) type Chain = Vec<(Expression, BinaryOperator)>;

/// `head [: Type [= value]]`: an argument, an iterator variable or an accumulator.
pub(crate) struct Argument {
    pub(super) head: Expression,
    pub(super) type_name: Option<TypeName>,
    pub(super) value: Option<Expression>,
}

pub(crate) struct Builder<'text> {
    pub(super) text: &'text str,
    pub(super) base: TextSize,
    /// The first fault that an action found in the current piece.
    pub(super) fault: Option<SyntaxError>,
}

impl<'text> Builder<'text> {
    pub(super) fn slice(&self, start: TextSize, end: TextSize) -> &'text str {
        &self.text[TextRange::new(start, end) - self.base]
    }

    pub(crate) fn string(&self, start: TextSize, end: TextSize) -> Name {
        unquote(self.slice(start, end))
    }

    pub(crate) fn identifier(&self, start: TextSize, end: TextSize) -> Identifier {
        let text = self.slice(start, end);
        let text = if text.ends_with('\'') { unquote(&text[1..]) } else { text.into() };
        Identifier { text, range: TextRange::new(start, end) }
    }

    fn refuse(&mut self, range: TextRange, message: &str, help: &str) -> Expression {
        self.fault.get_or_insert_with(|| SyntaxError {
            range,
            message: message.into(),
            help: Some(help.into()),
        });
        Expression::broken(range)
    }

    fn refuse_nesting(&mut self, range: TextRange) -> Expression {
        if self.fault.is_some() {
            return Expression::broken(range);
        }
        let message = format!("this is nested more than {NESTING_LIMIT} levels deep");
        self.refuse(
            range,
            &message,
            "each operator in a row is a level: split it into several clauses or `def`s",
        )
    }

    fn within_limit(&mut self, expression: Expression) -> Expression {
        if expression.height > NESTING_LIMIT {
            self.refuse_nesting(expression.range)
        } else {
            expression
        }
    }

    pub(super) fn expression(
        &mut self,
        start: TextSize,
        end: TextSize,
        kind: ExpressionKind,
    ) -> Expression {
        let range = TextRange::new(start, end);
        // Each variable of a `let` is a level once it is checked.
        let levels =
            if let ExpressionKind::Let { bindings, .. } = &kind { bindings.len() - 1 } else { 0 };
        self.raised(Expression::new(range, kind), levels)
    }

    fn raised(&mut self, mut expression: Expression, levels: usize) -> Expression {
        expression.height += levels.min(NESTING_LIMIT.into()) as u16;
        self.within_limit(expression)
    }

    pub(super) fn type_name(
        &mut self,
        start: TextSize,
        end: TextSize,
        kind: TypeNameKind,
    ) -> TypeName {
        let type_name = TypeName::new(TextRange::new(start, end), kind);
        if type_name.height <= NESTING_LIMIT {
            return type_name;
        }
        TypeName::new(self.refuse_nesting(type_name.range).range, TypeNameKind::Broken)
    }

    /// Python's `list[T]`, or C's `T[SIZE]`.
    pub(super) fn subscripted(
        &mut self,
        element: TypeName,
        arguments: Vec<TypeName>,
    ) -> TypeNameKind {
        let is_size = |argument: &TypeName| match &*argument.kind {
            TypeNameKind::Named(path) => !path.name.text.contains(char::is_lowercase),
            _ => false,
        };
        match &*element.kind {
            TypeNameKind::Named(path) => match TypeNameKind::applied(path.clone(), arguments) {
                TypeNameKind::Generic(_, arguments) if arguments.iter().all(is_size) => {
                    TypeNameKind::Collection(CollectionKind::Sequence, element)
                }
                applied => applied,
            },
            _ => TypeNameKind::Collection(CollectionKind::Sequence, element),
        }
    }

    pub(super) fn extend_chain(
        &mut self,
        mut chain: Chain,
        operand: Expression,
        operator: BinaryOperator,
    ) -> Chain {
        let operand = self.fold_chain(&mut chain, operand, operator.precedence());
        chain.push((operand, operator));
        chain
    }

    pub(super) fn finish_chain(&mut self, mut chain: Chain, last: Expression) -> Expression {
        self.fold_chain(&mut chain, last, 0)
    }

    /// Applies the waiting operators that bind at least as tightly as `precedence`.
    fn fold_chain(
        &mut self,
        chain: &mut Chain,
        mut right: Expression,
        precedence: u8,
    ) -> Expression {
        while let Some((left, operator)) =
            chain.pop_if(|(_, operator)| operator.precedence() >= precedence)
        {
            let (start, end) = (left.range.start(), right.range.end());
            right = self.expression(start, end, ExpressionKind::Binary { operator, left, right });
        }
        right
    }

    pub(super) fn feature(&mut self, source: Source, name: Identifier) -> Expression {
        let start = match &source {
            Source::Implicit => name.range,
            Source::Path(path) => path[0].range,
            Source::Dot(source) | Source::Arrow(source) => source.range,
        };
        let end = name.range.end();
        let feature = Feature { source, name, at_pre: false, arguments: None };
        self.expression(start.start(), end, ExpressionKind::Feature(feature))
    }

    pub(super) fn at_pre(&mut self, mut marked: Expression, end: TextSize) -> Expression {
        marked.range = marked.range.cover_offset(end);
        let target = match &mut *marked.kind {
            ExpressionKind::Qualified { source, .. } => &mut *source.kind,
            kind => kind,
        };
        let ExpressionKind::Feature(feature) = target else {
            return self.refuse(
                marked.range,
                "`@pre` must follow a property",
                "write `property@pre`",
            );
        };
        feature.at_pre = true;
        marked
    }

    pub(super) fn call(
        &mut self,
        mut callee: Expression,
        arguments: Vec<Argument>,
        end: TextSize,
    ) -> Expression {
        callee.range = callee.range.cover_offset(end);
        if let Some(typed) = arguments.iter().find_map(|argument| argument.type_name.as_ref()) {
            let help = "leave out the type, or, if this is an iterator's variable, follow it with `| expression`";
            self.refuse(typed.range, "an argument cannot declare a type", help);
        }
        let highest = arguments.iter().map(|argument| argument.head.height).max().unwrap_or(0);
        callee.height = callee.height.max(highest + 1);
        if let ExpressionKind::Feature(feature) = &mut *callee.kind {
            feature.arguments = Some(arguments.into_iter().map(|argument| argument.head).collect());
        }
        self.within_limit(callee)
    }

    pub(super) fn iteration(
        &mut self,
        callee: Expression,
        (arguments, mut accumulator): (Vec<Argument>, Option<Binding>),
        body: Expression,
        end: TextSize,
    ) -> Expression {
        let range = callee.range.cover_offset(end);
        let ExpressionKind::Feature(Feature { source: Source::Arrow(source), name, .. }) =
            *callee.kind
        else {
            return self.refuse(
                callee.range,
                "an iterator needs `->` before it",
                "write `collection->name(x | …)`",
            );
        };
        let mut variables = Vec::with_capacity(arguments.len());
        for Argument { head, type_name, value } in arguments {
            match (head.as_name().cloned(), value) {
                (Some(name), None) => variables.push(Declaration { name, type_name }),
                (Some(name), Some(value)) if accumulator.is_none() => {
                    accumulator = Some(Binding { name, type_name, value });
                }
                _ => {
                    return self.refuse(
                        head.range,
                        "expected a variable before `|`",
                        "write `name` or `name : Type`",
                    );
                }
            }
        }
        let levels = variables.len().saturating_sub(1);
        let iteration = Iteration { source, name, variables, accumulator, body };
        self.raised(Expression::new(range, ExpressionKind::Iteration(Box::new(iteration))), levels)
    }

    pub(super) fn collection(
        &mut self,
        head: Expression,
        items: Vec<CollectionItem>,
        end: TextSize,
    ) -> Expression {
        let parts = match head.as_type().map(|type_name| *type_name.kind) {
            Some(TypeNameKind::Named(path)) => {
                CollectionKind::from_name(&path.name.text).map(|kind| (kind, None))
            }
            Some(TypeNameKind::Collection(kind, element)) => Some((kind, Some(element))),
            _ => None,
        };
        let Some((kind, element)) = parts.filter(|(kind, _)| *kind != CollectionKind::Collection)
        else {
            let parts = items.into_iter().map(as_binding).collect::<Option<Vec<_>>>();
            if let (Some(class), Some(parts)) = (head.as_path(), parts) {
                return self.expression(
                    head.range.start(),
                    end,
                    ExpressionKind::Record { class, parts },
                );
            }
            let help = "write `Set`, `OrderedSet`, `Bag` or `Sequence` before `{`, or `DataType{name = (value)}`";
            return self.refuse(head.range, "this is not a kind of collection", help);
        };
        self.expression(
            head.range.start(),
            end,
            ExpressionKind::Collection { kind, element, items },
        )
    }

    pub(super) fn header(
        &mut self,
        path: Path,
        parameters: Option<Vec<Declaration>>,
        type_name: Option<TypeName>,
    ) -> Header {
        match (path.parent(), parameters, type_name) {
            (Some(class), Some(parameters), result) => Header {
                class,
                subject: Subject::Operation { name: path.name, parameters, result },
            },
            (Some(class), None, Some(type_name)) => {
                Header { class, subject: Subject::Property { name: path.name, type_name } }
            }
            (_, None, None) => Header { class: path, subject: Subject::Class { variable: None } },
            (None, None, Some(TypeName { ref kind, .. }))
                if let TypeNameKind::Named(class) = &**kind =>
            {
                Header {
                    class: class.clone(),
                    subject: Subject::Class { variable: Some(path.name) },
                }
            }
            _ => {
                let help = "write `context Class`, `context Class::property : Type` or `context Class::operation(…)`";
                self.refuse(path.range(), "this context names no class", help);
                Header { class: path, subject: Subject::Class { variable: None } }
            }
        }
    }
}

/// The grammar reads a record's `name = value` as a comparison.
fn as_binding(item: CollectionItem) -> Option<Binding> {
    match (*item.first.kind, item.last) {
        (ExpressionKind::Binary { operator: BinaryOperator::Equal, left, right }, None) => {
            Some(Binding { name: left.as_name()?.clone(), type_name: None, value: right })
        }
        _ => None,
    }
}
