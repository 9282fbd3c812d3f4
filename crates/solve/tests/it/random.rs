//! Random well-typed OCL over the classes of `agreement`.

use fastrand::Rng;

/// For each type, its leaves and then its compound forms. `[T]` stands for an expression of type `T`, and
/// `[T:U]` for one that also sees the variable `$` of type `U`.
#[rustfmt::skip]
const FORMS: &[(&str, &[&str], &[&str])] = &[
    ("Boolean", &["true", "false", "self.n = 0", "self.next = self", "self.parts->isEmpty()"], &[
        "[Boolean] and [Boolean]", "[Boolean] or [Boolean]", "[Boolean] implies [Boolean]",
        "[Boolean] xor [Boolean]", "not [Boolean]", "[Boolean] = [Boolean]", "[Boolean] and null",
        "[Integer] < [Integer]", "[Integer] >= [Integer]", "[Integer] = [Integer]", "[Real] <= [Integer]",
        "[Real] = [Real]", "[String] = [String]", "[String] < [String]", "[Node] = [Node]", "[Part] <> [Part]",
        "[Node].oclIsUndefined()", "[Integer].oclIsInvalid()", "[Node].oclIsKindOf(Leaf)",
        "[Node].oclIsTypeOf(Node)", "[Nodes]->forAll($ | [Boolean:Node])", "[Parts]->exists($ | [Boolean:Part])",
        "[Bag]->forAll($ | [Boolean:Integer])", "[Nodes]->one($ | [Boolean:Node])",
        "[Nodes]->isUnique($ | [Integer:Node])", "[Bag]->isUnique($ | [Integer:Integer])",
        "[Parts]->isUnique($ | [Node:Part])", "[Nodes]->includes([Node])", "[Sequence]->excludes([Integer])",
        "[Nodes]->includesAll([Nodes])", "[Set]->excludesAll([Bag])", "[Parts]->isEmpty()", "[Node]->notEmpty()",
        "[Nodes] = [Nodes]", "[Parts] = [Parts]", "[Set] = [Set]", "[Bag] = [Bag]", "[Sequence] = [Sequence]",
        "[Ordered] = [Ordered]", "Tuple{a = [Integer], b = [Node]} = Tuple{a = [Integer], b = [Node]}",
        "[Nodes]->size() > 1", "[Parts]->size() = 1", "if [Boolean] then [Boolean] else [Boolean] endif",
    ]),
    ("Integer", &["0", "1", "2", "-3", "self.n", "self.parts->size()"], &[
        "[Node].n", "[Part].size", "[Node].total", "[Node].rank([Integer])", "[Integer] + [Integer]",
        "[Integer] - [Integer]", "[Integer] * 3", "[Integer] div -2", "[Integer].mod(2)", "3 div [Node].n",
        "[Integer].abs()", "[Integer].max([Integer])", "[Real].floor()", "[Real].round()", "[String].size()",
        "[Nodes]->size()", "[Parts]->size()", "[Set]->size()", "[Bag]->size()", "[Bag]->sum()", "[Set]->sum()",
        "[Bag]->count([Integer])", "[Set]->max()", "[Bag]->min()", "[Sequence]->at([Integer])",
        "[Sequence]->first()", "[Sequence]->last()", "[Sequence]->indexOf([Integer])",
        "[Set]->any($ | [Boolean:Integer])", "[Sequence]->iterate($; sum : Integer = 0 | sum * 2 + [Integer:Integer])",
        "let $ = [Node] in [Integer:Node]", "if [Boolean] then [Integer] else [Integer] endif",
        "Tuple{a = [Integer], b = [Node]}.a", "[Nodes]->product([Parts])->size()",
    ]),
    ("Real", &["0.5", "-1.5"], &["[Integer] / 2", "1 / [Node].n", "[Real] + [Integer]", "[Real].min([Real])"]),
    ("String", &["'a'", "''", "'bé'"], &[
        "[String].concat([String])", "if [Boolean] then [String] else [String] endif", "[String].substring(1, [Integer])",
    ]),
    ("Node", &["self", "self.next", "self.previous"], &[
        "[Node].next", "[Node].previous", "[Part].owner", "[Nodes]->any($ | [Boolean:Node])",
        "if [Boolean] then [Node] else [Node] endif", "[Node].oclAsType(Leaf).oclAsType(Node)", "[Ordered]->last()",
    ]),
    ("Part", &["self.parts->any(true)", "Part.allInstances()->any(true)"], &["[Parts]->any($ | [Boolean:Part])"]),
    ("Nodes", &["Node.allInstances()", "Set{self}", "self.next->asSet()"], &[
        "[Nodes]->select($ | [Boolean:Node])", "[Nodes]->including([Node])", "[Nodes]->excluding([Node])",
        "[Nodes]->union([Nodes])", "[Nodes]->intersection([Nodes])", "[Nodes] - [Nodes]", "[Parts].owner->asSet()",
        "[Nodes]->closure($ | $.next)", "[Nodes]->closure($ | [Nodes:Node])", "[Nodes]->symmetricDifference([Nodes])",
        "if [Boolean] then [Nodes] else [Nodes] endif", "[Part].users", "[Nodes] - [Nodes]->selectByKind(Leaf)",
    ]),
    ("Parts", &["Part.allInstances()", "self.parts", "self.used"], &[
        "[Node].parts", "[Node].used", "[Parts]->reject($ | [Boolean:Part])", "[Nodes].parts->asSet()",
        "[Parts]->including([Part])",
    ]),
    ("Ordered", &["OrderedSet{self}", "Node.allInstances()->sortedBy(-n)"], &[
        "[Nodes]->sortedBy($ | [Integer:Node])", "[Ordered]->prepend([Node])", "[Ordered]->append([Node])",
        "[Ordered]->reverse()", "[Nodes]->asOrderedSet()", "[Ordered]->insertAt([Integer], [Node])",
    ]),
    ("Set", &["Set{1, 2}", "Set{self.n, 0}"], &["[Bag]->asSet()", "[Set]->including([Integer])", "[Sequence]->asSet()"]),
    ("Bag", &["Bag{1, 1, self.n}", "Node.allInstances().n", "self.parts.size"], &[
        "[Nodes]->collect($ | [Integer:Node])", "[Nodes]->collect($ | [Bag:Node])", "[Parts].size",
        "[Bag]->union([Bag])", "[Bag]->intersection([Bag])", "[Bag]->excluding([Integer])", "[Sequence]->asBag()",
    ]),
    ("Sequence", &["Sequence{2, self.n}", "Sequence{0..self.n}"], &[
        "[Bag]->asSequence()", "[Sequence]->append([Integer])", "[Sequence]->insertAt([Integer], [Integer])",
        "[Sequence]->subSequence([Integer], [Integer])", "[Sequence]->select($ | [Boolean:Integer])", "[Ordered].n",
        "[Sequence]->union([Sequence])", "[Sequence]->reverse()", "Sequence{[Set], [Set]}->flatten()",
        "if [Boolean] then [Sequence] else [Sequence] endif",
    ]),
];

pub(crate) struct Generator {
    pub(crate) rng: Rng,
    /// The type of each variable in scope.
    variables: Vec<&'static str>,
}

impl Generator {
    pub(crate) fn new(seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), variables: Vec::new() }
    }

    pub(crate) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    pub(crate) fn of_any_type(&mut self, depth: u32) -> String {
        let ty = self.pick(FORMS).0;
        self.expression(ty, depth)
    }

    pub(crate) fn expression(&mut self, ty: &str, depth: u32) -> String {
        let &(_, leaves, forms) = FORMS.iter().find(|forms| forms.0 == ty).unwrap();
        if depth == 0 || self.rng.u8(..6) == 0 {
            return match self.variables.iter().rposition(|&other| other == ty) {
                Some(variable) if self.rng.u8(..4) > 0 => format!("v{variable}"),
                _ => format!("({})", self.pick(leaves)),
            };
        }
        let mut pieces = self.pick(forms).split(['[', ']']);
        let (variable, mut text) = (format!("v{}", self.variables.len()), String::new());
        while let Some(literal) = pieces.next() {
            text += &literal.replace('$', &variable);
            let Some(hole) = pieces.next() else { break };
            let mut types = hole.split(':');
            let (ty, outer) = (types.next().unwrap(), self.variables.len());
            self.variables.extend(types);
            // A body gets room to use its variable.
            let depth =
                if self.variables.len() > outer && outer == 0 { depth.max(3) } else { depth };
            text += &self.expression(ty, depth - 1);
            self.variables.truncate(outer);
        }
        format!("({text})")
    }
}
