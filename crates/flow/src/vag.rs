//! The Variable Assignment Graph, to which every kind of behaviour lowers.
//!
//! A run starts at [`Vag::start`]. At each node it checks the conditions, performs the control actions and
//! then the effects, and leaves by the exit that the node's kind selects. A node without exits ends the run.

use oclave_model::Name;
use oclave_model::ir::{ClassId, Declared, Expr, Multiplicity, OperationId, Place, Variable};
pub use petgraph::graph::{EdgeIndex, NodeIndex};

#[derive(Clone, Debug)]
pub struct Vag {
    pub name: Name,
    pub kind: Kind,
    /// Absent for a sketch, and for a class diagram.
    pub context: Option<Context>,
    /// The frame of every expression in the graph. When there is a context, slot 0 is the object under
    /// test. The others start as null.
    pub variables: Vec<Slot>,
    /// How many small control values, such as a region's active state, the graph keeps. Each starts at 0.
    pub registers: u32,
    pub elements: Vec<Element>,
    pub shape: crate::Shape,
    pub graph: petgraph::graph::DiGraph<Node, Edge>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Sequence,
    Communication,
    StateMachine,
    Activity,
    /// A class diagram. Its graph does nothing, so its tests are configurations.
    Classes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Context {
    pub class: ClassId,
    pub operation: Option<OperationId>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Slot {
    /// Has a space in it if the graph only keeps it for its own bookkeeping.
    pub name: Name,
    pub declared: Declared,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Register(pub u32);

/// A guard in words. Equal words are one condition, whose value a run remembers until [`Action::Forget`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Proposition(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ElementId(pub u32);

/// Something that the user drew. Any number of nodes and edges may stand for it, and a run reaches it by
/// passing one of them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Element {
    pub kind: ElementKind,
    /// Made from its words and unique in its kind, so that obligation ids survive edits elsewhere.
    pub key: Name,
    /// Its words, without markup.
    pub label: Name,
    /// The state that contains a state, or the decision that a branch leaves.
    pub parent: Option<ElementId>,
    /// False for the branch that skips an `opt`, and for others that have no line of their own.
    pub is_drawn: bool,
    pub requirements: Vec<Name>,
    /// From `'@allow`: a criterion or diagnostic code, and the reason.
    pub waivers: Vec<(Name, Name)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ElementKind {
    /// The diagram itself, which is always element 0.
    Diagram,
    /// A message, a reply or an activity's action.
    Message,
    Decision,
    /// One outcome of a condition.
    Branch,
    State,
    Transition,
    /// A class or a property, in a class diagram.
    Declaration,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Node {
    pub kind: NodeKind,
    pub element: Option<ElementId>,
    /// What must hold for the message to be sent.
    pub conditions: Vec<Condition>,
    /// The passing of arguments.
    pub control: Vec<Action>,
    /// What changes.
    pub effect: Vec<Action>,
    /// What a tester can observe here, in the diagram's words.
    pub phrases: Vec<Name>,
    /// Its call is a `send`, which the receiver's own machine handles if it has one.
    pub is_signal: bool,
    /// For a decision: the model reads its guard at once with that of the decision before it, in no order.
    pub is_sibling: bool,
    /// In order; the builder fills it.
    pub exits: Vec<EdgeIndex>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum NodeKind {
    /// A control node with at most one exit: the start, a merge, the head of a loop or an end.
    #[default]
    Junction,
    /// The head of a loop that states how many rounds it makes. It has one exit.
    Loop(Multiplicity),
    /// A message node: a call, a reply or an action. It has at most one exit.
    Message,
    /// Takes its first exit when the expression is true, and its second when it is false.
    Decision(Expr),
    /// Takes the exit whose position is the register's value.
    Switch(Register),
    /// The environment picks an exit. Each has a [`Guard::Assumed`].
    Choice,
    /// A step is over, the invariants hold, and the test may stop or pick an exit. Each has a
    /// [`Guard::Stimulus`]. An endless loop needs one of these for its tests to end at.
    Wait,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Edge {
    pub guard: Guard,
    pub element: Option<ElementId>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Guard {
    /// The node's kind decides.
    #[default]
    None,
    Assumed(Assumption),
    Stimulus(Stimulus),
}

/// A suite writes this as `assume "words"` or `assume not "words"`, which must tell a node's exits apart.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Assumption {
    pub words: Name,
    pub sense: bool,
    /// The exit is closed while the run remembers one of these with the other value.
    pub implies: Vec<(Proposition, bool)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Stimulus {
    /// `when "words"`, in a sketch. The words must tell a node's exits apart.
    Words(Name),
    /// The test calls `target`, and its arguments go to `parameters`. It is up to the test to meet the
    /// operation's precondition.
    Call { target: Variable, operation: OperationId, parameters: Vec<Variable> },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Condition {
    pub words: Name,
    /// Gives a lifeline its object first.
    pub binding: Option<(Variable, Expr)>,
    pub test: Expr,
    pub blame: Blame,
}

/// What it means when a condition is not true.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Blame {
    /// The configuration is not one that the diagram describes.
    Test,
    /// There is no receiver to send to.
    MissingLink,
    MissingFlow,
    OverlappingGuards,
    /// An operation does not do what the one that it overrides promises.
    Substitution,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    Assign(Place, Expr),
    /// Checks the precondition, and keeps the state for `@pre` until the matching `Return`.
    Call(Call),
    /// Ends the innermost call: applies its contract to whatever the messages under it did not write, and
    /// checks the postcondition. A call of an external class takes its result from the test.
    Return(Return),
    /// Ends the innermost call without its contract. If the test made that call, its step throws.
    Throw(Name),
    Create(Variable, ClassId),
    Destroy(Expr),
    /// Moves one element from the collection in `rest` to `element`.
    Next {
        element: Variable,
        rest: Variable,
    },
    SetRegister(Register, u32),
    CopyRegister {
        to: Register,
        from: Register,
    },
    EnterState(ElementId),
    LeaveState(ElementId),
    /// From here on, guards in words may have other values.
    Forget,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    pub receiver: Expr,
    pub operation: OperationId,
    pub arguments: Vec<Expr>,
    /// Where the receiver keeps the arguments for the messages under this call, if it does.
    pub parameters: Vec<Variable>,
    pub origin: Origin,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Return {
    pub reply: Reply,
    /// Where the result goes, if anything needs it.
    pub result: Option<Variable>,
    /// The receiver's name and the operation, to show the effect by. Absent where one return
    /// ends whichever call the test made.
    pub of: Option<(Name, OperationId)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Reply {
    Value(Expr),
    /// The contract gives the result, or else the model leaves it open.
    Unstated,
    /// Another path states the result, so this one misses a flow unless the contract gives it.
    Omitted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// The test's own call: a precondition that fails is the test's fault, and the result is the step's.
    Test,
    /// An object calls itself, which no test observes.
    Itself,
    Other,
    /// From another object, in an order that the model leaves free.
    Concurrent,
}

impl ElementId {
    pub const DIAGRAM: Self = Self(0);
}

impl Vag {
    pub fn start(&self) -> NodeIndex {
        NodeIndex::new(0)
    }

    pub fn is_sketch(&self) -> bool {
        self.context.is_none() && self.kind != Kind::Classes
    }

    pub fn element(&self, id: ElementId) -> &Element {
        &self.elements[id.0 as usize]
    }

    pub fn elements_of(&self, kind: ElementKind) -> impl Iterator<Item = (ElementId, &Element)> {
        (0..).map(ElementId).zip(&self.elements).filter(move |(_, element)| element.kind == kind)
    }

    pub fn source(&self, edge: EdgeIndex) -> NodeIndex {
        self.graph.raw_edges()[edge.index()].source()
    }

    pub fn target(&self, edge: EdgeIndex) -> NodeIndex {
        self.graph.raw_edges()[edge.index()].target()
    }

    /// Where the model reads what a node tests: for unordered guards, at the first of them.
    pub fn first_sibling(&self, node: NodeIndex) -> NodeIndex {
        let earlier = |&node: &NodeIndex| {
            self.graph
                .neighbors_directed(node, petgraph::Incoming)
                .next()
                .filter(|_| self.graph[node].is_sibling)
        };
        std::iter::successors(Some(node), earlier).last().unwrap_or(node)
    }

    /// Whether a run that takes this edge could have taken another.
    pub fn is_turn(&self, edge: EdgeIndex) -> bool {
        let node = &self.graph[self.source(edge)];
        node.exits.len() > 1 && !matches!(node.kind, NodeKind::Switch(_))
    }

    /// Whether it is the whole life of an object, which a test starts from the default values.
    pub fn is_life(&self) -> bool {
        let has_class_context = self.context.is_some_and(|context| context.operation.is_none());
        self.kind == Kind::StateMachine || self.kind == Kind::Activity && has_class_context
    }

    /// The slots whose values may matter in a later step, other than the object under test. A state machine
    /// reads the arguments of an event only while it handles that event.
    pub fn lasting_variables(&self) -> Vec<usize> {
        let mut lasts = vec![true; self.variables.len()];
        for edge in self.graph.edge_weights().filter(|_| self.kind == Kind::StateMachine) {
            if let Guard::Stimulus(Stimulus::Call { parameters, .. }) = &edge.guard {
                parameters.iter().for_each(|parameter| lasts[parameter.slot as usize] = false);
            }
        }
        self.shape.arguments.iter().for_each(|&slot| lasts[slot as usize] = false);
        (1..lasts.len()).filter(|&slot| lasts[slot]).collect()
    }

    /// Where the arguments arrive, if the exit is a call of this operation.
    pub(crate) fn parameters_of(
        &self,
        exit: EdgeIndex,
        called: OperationId,
    ) -> Option<&[Variable]> {
        match &self.graph[exit].guard {
            Guard::Stimulus(Stimulus::Call { operation, parameters, .. })
                if *operation == called =>
            {
                Some(parameters)
            }
            _ => None,
        }
    }

    /// Everything that tells two graphs apart; petgraph's own type can be neither compared nor hashed.
    fn content(&self) -> impl Eq + std::hash::Hash {
        let nodes: Vec<_> = self.graph.node_weights().collect();
        let edges: Vec<_> =
            self.graph.raw_edges().iter().map(|edge| (edge.target(), &edge.weight)).collect();
        (
            &self.name,
            self.kind,
            self.context,
            &self.variables,
            self.registers,
            &self.elements,
            &self.shape,
            nodes,
            edges,
        )
    }
}

impl PartialEq for Vag {
    fn eq(&self, other: &Self) -> bool {
        self.content() == other.content()
    }
}

impl Eq for Vag {}

impl std::hash::Hash for Vag {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.content().hash(state);
    }
}

impl Action {
    pub fn expressions(&self) -> Vec<&Expr> {
        match self {
            Action::Assign(Place::Property { object, .. }, value) => {
                object.iter().chain([value]).collect()
            }
            Action::Assign(_, value)
            | Action::Destroy(value)
            | Action::Return(Return { reply: Reply::Value(value), .. }) => vec![value],
            Action::Call(call) => std::iter::once(&call.receiver).chain(&call.arguments).collect(),
            _ => Vec::new(),
        }
    }
}

impl Edge {
    /// Whether taking it can close another exit later.
    pub fn is_remembered(&self) -> bool {
        matches!(&self.guard, Guard::Assumed(assumption) if !assumption.implies.is_empty())
    }
}

impl Node {
    pub fn new(kind: NodeKind, element: Option<ElementId>) -> Self {
        Self { kind, element, ..Self::default() }
    }

    /// A control node that only performs `actions`.
    pub fn performing(actions: impl Into<Vec<Action>>) -> Self {
        Self { effect: actions.into(), ..Self::default() }
    }

    /// No run gets past it, so no path leads through it.
    pub fn is_dead_end(&self) -> bool {
        self.conditions.iter().any(|condition| condition.test == Expr::boolean(false))
    }

    /// The variable that this node sets a loop over a collection up with, and that collection.
    pub fn loop_source(&self) -> Option<(&Variable, &Expr)> {
        match (&self.kind, &self.effect[..]) {
            (NodeKind::Junction, [Action::Assign(Place::Variable(rest, declared), items)])
                if declared.is_collection() =>
            {
                Some((rest, items))
            }
            _ => None,
        }
    }

    /// Every expression that it evaluates itself.
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let guard = if let NodeKind::Decision(guard) = &self.kind { Some(guard) } else { None };
        let conditions = self.conditions.iter();
        let tests =
            conditions.flat_map(|it| it.binding.iter().map(|(_, value)| value).chain([&it.test]));
        guard.into_iter().chain(tests).chain(self.actions().flat_map(Action::expressions))
    }

    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        self.control.iter().chain(&self.effect)
    }
}
