//! Machines that signal each other, as one graph.
//!
//! Each member's graph is copied in, and a register says at which of its waits it rests. Signals wait in one
//! queue, and each is handled to completion before the next. The test's step is over when none is left.
//! Only the member under test keeps its elements and takes events from the test.

mod copy;
mod mailbox;
mod members;

use oclave_model::ir::{Builtin, Expr, OperationId, Variable};
use oclave_model::{Db, SourceFile};

use self::mailbox::Mailbox;
use self::members::{Member, Members};
use crate::builder::Builder;
use crate::vag::*;

/// `None` if the machine signals no object whose class has a machine in the file.
pub(crate) fn compose(db: &dyn Db, file: SourceFile, own: &Vag) -> Option<Vag> {
    let Members { all, premises } = Members::find(db, file, own)?;
    let mut builder = Builder::emptying(own);
    let (started, hub) = (builder.register(), builder.add(Node::default()));
    let parts: Vec<_> =
        all.iter().enumerate().map(|(number, it)| Part::new(&mut builder, it, number)).collect();
    let mut system = System { mailbox: Mailbox::new(&mut builder), builder, parts, hub };
    (0..all.len()).for_each(|member| system.connect(member));

    // The member under test starts last.
    let switch = system.switch(hub, started);
    for (count, member) in (1..).zip((0..all.len()).rev()) {
        let at = system.case(switch);
        let at = system.builder.then(at, Node::performing([Action::SetRegister(started, count)]));
        system.jump(at, system.parts[member].nodes[0]);
    }
    let at = system.case(switch);
    system.deliver(at);
    let System { mut builder, mailbox, .. } = system;
    let setup = Node { conditions: premises, ..mailbox.setup(&mut builder) };
    let at = builder.then(builder.start(), setup);
    builder.connect(at, hub, Edge::default());
    builder.shape_mut().partners = all[1..].iter().map(|member| member.object.clone()).collect();
    Some(builder.compacted())
}

/// One member in the whole graph.
struct Part<'a> {
    member: &'a Member<'a>,
    renaming: copy::Renaming<'a>,
    /// The copy of each of its nodes, as yet without exits.
    nodes: Vec<NodeIndex>,
    /// Its own waits and ends, and the register that holds the position of the present one.
    rests: Vec<NodeIndex>,
    resting: Register,
}

impl<'a> Part<'a> {
    fn new(builder: &mut Builder, member: &'a Member<'a>, number: usize) -> Self {
        let (renaming, graph) = (copy::Renaming::new(builder, member, number), &member.vag.graph);
        let is_rest = |node: &Node| {
            node.kind == NodeKind::Wait || node.exits.is_empty() && !node.is_dead_end()
        };
        Self {
            member,
            nodes: graph.node_weights().map(|node| builder.add(renaming.node(node))).collect(),
            renaming,
            rests: graph.node_indices().filter(|&node| is_rest(&graph[node])).collect(),
            resting: builder.register(),
        }
    }

    fn after(&self, exit: EdgeIndex) -> NodeIndex {
        self.nodes[self.member.vag.target(exit).index()]
    }

    fn parameters(&self, operation: OperationId) -> Option<Vec<Variable>> {
        let vag = self.member.vag;
        let parameters =
            vag.shape.events.iter().find_map(|&event| vag.parameters_of(event, operation))?;
        Some(parameters.iter().map(|it| self.renaming.variable(it)).collect())
    }
}

struct System<'a> {
    builder: Builder,
    parts: Vec<Part<'a>>,
    mailbox: Mailbox,
    /// Where each member goes when it comes to rest.
    hub: NodeIndex,
}

impl System<'_> {
    fn jump(&mut self, at: NodeIndex, to: NodeIndex) {
        self.builder.connect(at, to, Edge::default());
    }

    fn switch(&mut self, at: NodeIndex, register: Register) -> NodeIndex {
        self.builder.then(at, Node::new(NodeKind::Switch(register), None))
    }

    fn case(&mut self, switch: NodeIndex) -> NodeIndex {
        self.builder.exit(switch, Guard::None, None)
    }

    fn connect(&mut self, member: usize) {
        let vag = self.parts[member].member.vag;
        for original in vag.graph.node_indices() {
            let part = &self.parts[member];
            let mut at = part.nodes[original.index()];
            if let Ok(position) = part.rests.binary_search(&original) {
                let node = self.builder.node_mut(at);
                node.kind = NodeKind::Junction;
                node.effect.push(Action::SetRegister(part.resting, position as u32));
                self.jump(at, self.hub);
                continue;
            }
            if vag.graph[original].is_signal {
                at = self.send(at);
            }
            for &exit in &vag.graph[original].exits {
                let part = &self.parts[member];
                self.builder.connect(at, part.after(exit), part.renaming.edge(&vag.graph[exit]));
            }
        }
    }

    /// Queues the signal if its receiver turns out to be a member, and otherwise applies its contract.
    fn send(&mut self, mut at: NodeIndex) -> NodeIndex {
        let node = self.builder.node_mut(at);
        let plain = Node { conditions: Vec::new(), ..node.clone() };
        let Some(Action::Call(call)) = node.control.pop() else { return at };
        node.effect.clear();
        let listening =
            |(member, part): (usize, &Part<'_>)| Some((member, part.parameters(call.operation)?));
        let mut listeners: Vec<_> = self.parts.iter().enumerate().filter_map(listening).collect();
        let receiver = call.receiver.with_self(&self.parts[0].member.object);
        let is_named = |member: usize| self.parts[member].member.names.contains(&receiver);
        if let Some(only) = listeners.iter().position(|(member, _)| is_named(*member)) {
            let (member, parameters) = listeners.swap_remove(only);
            return self.mailbox.post(&mut self.builder, at, (member, &call), parameters);
        }
        let mut tails = Vec::new();
        for (member, parameters) in listeners {
            let part = &self.parts[member];
            let is_it =
                Expr::test(Builtin::Equal, [call.receiver.clone(), part.member.object.clone()]);
            let [yes, no] = self.builder.decide(at, is_it, None, [None; 2]);
            tails.push(self.mailbox.post(&mut self.builder, yes, (member, &call), parameters));
            at = no;
        }
        tails.push(self.builder.then(at, plain));
        self.builder.join(tails)
    }

    fn deliver(&mut self, at: NodeIndex) {
        let switch = self.switch(at, self.mailbox.head());
        let idle = self.case(switch);
        self.wait(idle);
        for (number, (member, operation)) in self.mailbox.signals().into_iter().enumerate() {
            let at = self.case(switch);
            let at = self.mailbox.take(&mut self.builder, at, number);
            let by_rest = self.switch(at, self.parts[member].resting);
            (0..self.parts[member].rests.len())
                .for_each(|rest| self.receive(by_rest, (member, rest), operation));
        }
    }

    fn receive(
        &mut self,
        switch: NodeIndex,
        (member, rest): (usize, usize),
        operation: OperationId,
    ) {
        let (at, part) = (self.case(switch), &self.parts[member]);
        let vag = part.member.vag;
        let among = |exits: &[EdgeIndex]| {
            exits.iter().copied().find(|&it| vag.parameters_of(it, operation).is_some())
        };
        let taken = among(&vag.graph[part.rests[rest]].exits);
        let Some(exit) = taken.or_else(|| among(&vag.shape.events)) else { return };
        let original = &vag.graph[vag.target(exit)];
        let mut arrival = part.renaming.node(original);
        if let Some(Action::Call(call)) = arrival.control.first_mut() {
            call.origin = Origin::Other;
        }
        let next = match taken {
            Some(_) => part.after(original.exits[0]),
            // It is seen to be sent, and changes nothing.
            None => {
                arrival.effect = vec![Action::Throw("discarded".into())];
                self.hub
            }
        };
        let at = self.builder.then(at, arrival);
        self.jump(at, next);
    }

    /// Ends the step where the member under test rests.
    fn wait(&mut self, at: NodeIndex) {
        let switch = self.switch(at, self.parts[0].resting);
        let (part, builder) = (&self.parts[0], &mut self.builder);
        let vag = part.member.vag;
        let (mut waits, mut exits) =
            (rustc_hash::FxHashMap::default(), rustc_hash::FxHashMap::default());
        for &rest in &part.rests {
            let wait = builder.then(switch, Node::new(vag.graph[rest].kind.clone(), None));
            vag.graph[rest]
                .exits
                .iter()
                .for_each(|&it| builder.connect(wait, part.after(it), vag.graph[it].clone()));
            exits.extend(
                vag.graph[rest].exits.iter().copied().zip(builder.node_mut(wait).exits.clone()),
            );
            waits.insert(rest, wait);
        }
        let shape = builder.shape_mut();
        shape.waits.iter_mut().for_each(|(wait, _)| *wait = waits[wait]);
        shape.events.iter_mut().for_each(|event| *event = exits[event]);
    }
}
