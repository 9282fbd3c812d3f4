//! Sequence and communication diagrams, typed and as sketches.

mod call;
mod cast;
mod communication;
mod cursor;
mod fork;
mod gap;
mod knowledge;
mod loops;
mod message;
mod numbering;
mod receiver;
mod reference;
mod renumber;
mod reply;
mod script;
mod sequence;
mod sketch;
mod step;

use itertools::Itertools;
use oclave_model::ir::{Type, Variable};
use oclave_model::{Diagnostic, Diagram, Name, Symbol, TextRange};
use oclave_syntax::diagram::sequence::Sequence;
use oclave_syntax::diagram::structure::Structure;
use oclave_syntax::ocl::Parsed;
use rustc_hash::{FxHashMap, FxHashSet};

pub use gap::Handover;

use crate::builder::Builder;
use crate::source::Source;
use crate::{Kind, Node, NodeIndex};
use cast::{Cast, Who};
use cursor::Cursor;
use script::Send;

pub(crate) fn lower_sequence(source: Source<'_>, sequence: &Sequence) -> Builder {
    let mut cast = Cast::new();
    let steps = script::read(source, sequence, &mut cast, false);
    let (mut lowering, cursor) =
        Lowering::new(source, Kind::Sequence, cast, script::first_send(&steps));
    let declared = sequence.participants.iter().map(|it| &it.name.text).unique().count();
    let slips = lowering.cast.near_misses(declared + 1);
    lowering
        .builder
        .sink
        .diagnostics
        .extend(slips.into_iter().filter(|_| source.context.is_none()));
    let cursors = lowering.steps(vec![cursor], &steps);
    lowering.finish(cursors)
}

pub(crate) fn lower_communication(source: Source<'_>, structure: &Structure) -> Builder {
    let mut cast = Cast::new();
    let messages = communication::read(structure, &mut cast);
    let first = communication::first_send(&messages);
    let (mut lowering, cursor) = Lowering::new(source, Kind::Communication, cast, first);
    let cursors = lowering.communicate(cursor, &messages);
    lowering.finish(cursors)
}

struct Lowering<'a> {
    source: Source<'a>,
    builder: Builder,
    cast: Cast,
    /// The first sender, where it stands for the tester without being an actor.
    driver: Option<Who>,
    /// The lifeline of the object under test.
    subject: Who,
    /// Who has sent a message so far.
    senders: FxHashSet<Who>,
    /// How many fragments enclose the present step.
    depth: usize,
    /// Whether the present message has no fixed place among its neighbours.
    is_concurrent: bool,
    order: renumber::LineOrder,
    /// The diagrams whose `ref` is being lowered.
    referrers: Vec<Diagram<'a>>,
    references_made: usize,

    /// The variable that holds each lifeline's object.
    objects: FxHashMap<Who, Variable>,
    /// Who creates whom.
    creations: FxHashSet<(Who, Who)>,
    /// One variable serves a name on every path, so that paths can merge.
    slots: FxHashMap<(Who, Name, Type, usize), Variable>,
    symbols: FxHashMap<u32, Symbol>,
    /// Lifelines that one error has already been blamed for.
    excused: FxHashSet<Who>,
    unknown: Vec<gap::Unknown>,
    calls: Vec<gap::CallSite>,
    /// The calls that some path answers with a value, and each return that gives none.
    answered: FxHashSet<TextRange>,
    silent_returns: Vec<(TextRange, NodeIndex)>,
}

impl<'a> Lowering<'a> {
    fn new(source: Source<'a>, kind: Kind, cast: Cast, first: Option<&Send>) -> (Self, Cursor) {
        let builder = source.builder(kind);
        let mut cursor = Cursor::new(builder.start());
        let mut lowering = Self {
            source,
            builder,
            cast,
            driver: None,
            subject: Who::EDGE,
            senders: FxHashSet::default(),
            depth: 0,
            is_concurrent: false,
            order: renumber::LineOrder::default(),
            referrers: Vec::new(),
            references_made: 0,
            objects: FxHashMap::default(),
            creations: FxHashSet::default(),
            slots: FxHashMap::default(),
            symbols: FxHashMap::default(),
            excused: FxHashSet::default(),
            unknown: Vec::new(),
            calls: Vec::new(),
            answered: FxHashSet::default(),
            silent_returns: Vec::new(),
        };
        match source.context {
            Some(context) => lowering.introduce(&mut cursor, context, first),
            None => lowering.driver = first.map(|send| send.from),
        }
        cursor.informed.extend(first.map(|send| send.from));
        (lowering, cursor)
    }

    fn finish(mut self, mut cursors: Vec<Cursor>) -> Builder {
        cursors.iter_mut().for_each(|cursor| self.unwind(cursor, 0));
        let end = self.builder.add(Node::default());
        cursors.iter().for_each(|cursor| self.builder.connect(cursor.at, end, Default::default()));
        self.mark_omitted_replies();
        self.report_gaps(0);
        let mut builder = self.builder;
        builder.sink.diagnostics.extend(self.order.diagnostics(self.source.severity()));
        builder.sink.references.extend(self.cast.references);
        builder
    }

    fn is_sketch(&self) -> bool {
        self.source.context.is_none()
    }

    fn is_outside(&self, who: Who) -> bool {
        self.cast[who].is_outside || self.driver == Some(who)
    }

    fn report(&mut self, found: Diagnostic) {
        self.builder.sink.report(found);
    }

    fn parsed<T>(&mut self, parsed: Parsed<T>) -> T {
        self.builder.sink.diagnostics.extend(parsed.errors.iter().map(Diagnostic::from));
        parsed.tree
    }

    fn concurrently<T>(&mut self, is_concurrent: bool, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.is_concurrent;
        self.is_concurrent |= is_concurrent;
        let result = lower(self);
        self.is_concurrent = outer;
        result
    }
}
