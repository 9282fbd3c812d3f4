//! From the statements of a state diagram to its chart, with the labels still unread.

use oclave_model::{Name, TextRange};
use oclave_syntax::diagram::state::{self as tree, StateKind, StatementKind};
use oclave_syntax::diagram::{Note, NoteIndex, NoteTarget, Text};
use rustc_hash::FxHashMap;

use super::chart::*;
use crate::words::one_line;

pub(super) fn chart(machine: &tree::StateMachine, notes: &[Note]) -> Chart {
    let aliases = notes.iter().enumerate();
    let mut reader = Reader {
        chart: Chart { regions: vec![Region::default()], ..Chart::default() },
        notes,
        aliases: aliases
            .filter_map(|(index, it)| Some((it.alias.as_ref()?.as_str(), index)))
            .collect(),
        named: FxHashMap::default(),
        unnamed: FxHashMap::default(),
        attached: Vec::new(),
        previous: None,
    };
    match &machine.regions[..] {
        [only] => reader.region(only, ROOT),
        several => {
            let all = reader.chart.add_hidden(VertexKind::State, ROOT);
            reader.regions(several, all);
        }
    }
    for (name, note) in reader.attached {
        if let Some(&state) = reader.named.get(name) {
            reader.chart.vertices[state].notes.push(note);
        }
    }
    reader.chart.index();
    reader.chart
}

struct Reader<'a> {
    chart: Chart,
    notes: &'a [Note],
    aliases: FxHashMap<&'a str, NoteIndex>,
    named: FxHashMap<Name, VertexId>,
    /// Each region's `[*]`, `[H]` and `[H*]`.
    unnamed: FxHashMap<(RegionId, VertexKind), VertexId>,
    attached: Vec<(&'a str, NoteIndex)>,
    previous: Option<&'a str>,
}

impl<'a> Reader<'a> {
    /// A state may have several bodies, which add to the same regions.
    fn regions(&mut self, regions: &'a [tree::Region], owner: VertexId) {
        for (index, region) in regions.iter().enumerate() {
            let id = self.region_of(owner, index);
            self.region(region, id);
        }
    }

    fn region_of(&mut self, owner: VertexId, index: usize) -> RegionId {
        let known = self.chart.vertices[owner].regions.get(index).copied();
        known.unwrap_or_else(|| self.chart.add_region(owner))
    }

    fn region(&mut self, region: &'a tree::Region, id: RegionId) {
        for statement in &region.statements {
            match &statement.kind {
                StatementKind::State(state) if state.kind == StateKind::Frame => {
                    state.regions.iter().for_each(|inner| self.region(inner, id));
                }
                StatementKind::State(state) => self.state(state, statement.range, id),
                StatementKind::Transition(transition) => {
                    self.transition(transition, statement.range, id);
                }
                StatementKind::Description { state, text } => {
                    let state = self.named(state, id);
                    self.chart.vertices[state].descriptions.push(text.clone());
                }
                StatementKind::Note(index) => self.note(*index),
            }
        }
    }

    fn state(&mut self, state: &'a tree::State, statement: TextRange, region: RegionId) {
        let id = self.named(&state.name, region);
        let is_inside_itself = self.chart.regions[region]
            .owner
            .is_some_and(|owner| self.chart.lineage(owner).any(|outer| outer == id));
        let vertex = &mut self.chart.vertices[id];
        if vertex.declaration.is_none() {
            (vertex.declaration, vertex.range) = (Some(statement), state.name.range);
            // PlantUML draws a state that is declared inside another there, wherever it was first used.
            if region != ROOT && !is_inside_itself {
                vertex.region = region;
            }
        }
        if let Some(words) = state.display.as_ref().map(|display| one_line(display.as_str())) {
            vertex.words = if words.is_empty() { vertex.name.clone() } else { words.into() };
        }
        vertex.descriptions.extend(state.description.clone());
        vertex.kind = match state.kind {
            StateKind::Plain | StateKind::Frame => vertex.kind,
            StateKind::Initial => VertexKind::Initial,
            StateKind::Final => VertexKind::Final,
            StateKind::Choice => VertexKind::Choice,
            StateKind::Fork | StateKind::Join => VertexKind::Bar,
            StateKind::History => VertexKind::History { is_deep: false },
            StateKind::DeepHistory => VertexKind::History { is_deep: true },
            StateKind::EntryPoint | StateKind::ExitPoint => VertexKind::Point,
        };
        self.regions(&state.regions, id);
        self.previous = Some(state.name.as_str());
    }

    fn transition(&mut self, transition: &'a tree::Transition, range: TextRange, region: RegionId) {
        let ends = [&transition.from, &transition.to].map(|end| match end {
            tree::Vertex::State(name) => name.as_str(),
            _ => "",
        });
        for [alias, state] in [ends, [ends[1], ends[0]]] {
            if let Some(&note) = self.aliases.get(alias) {
                return self.attached.push((state, note));
            }
        }
        let source = self.vertex(&transition.from, VertexKind::Initial, region);
        let target = self.vertex(&transition.to, VertexKind::Final, region);
        let link = self.chart.link(source, target);
        (link.text, link.range) = (transition.label.clone(), range);
        self.previous = Some(ends[1]);
    }

    fn vertex(
        &mut self,
        vertex: &tree::Vertex,
        terminal: VertexKind,
        region: RegionId,
    ) -> VertexId {
        match vertex {
            tree::Vertex::Terminal(range) => self.unnamed(terminal, region, *range),
            tree::Vertex::State(name) => self.named(name, region),
            tree::Vertex::History { range, state, deep } => {
                let owner = state.as_ref().map(|state| self.named(state, region));
                let region = owner.map_or(region, |owner| self.region_of(owner, 0));
                self.unnamed(VertexKind::History { is_deep: *deep }, region, *range)
            }
            tree::Vertex::Bar(name) => {
                let bar = self.named(name, region);
                self.chart.vertices[bar].kind = VertexKind::Bar;
                bar
            }
        }
    }

    fn named(&mut self, name: &Text, region: RegionId) -> VertexId {
        *self.named.entry(name.text.clone()).or_insert_with(|| {
            let (range, words) = (name.range, one_line(name.as_str()).into());
            let name = name.text.clone();
            self.chart.add_vertex(Vertex { name, words, range, region, ..Vertex::default() })
        })
    }

    fn unnamed(&mut self, kind: VertexKind, region: RegionId, range: TextRange) -> VertexId {
        *self.unnamed.entry((region, kind)).or_insert_with(|| {
            let words = Name::new_static(match kind {
                VertexKind::Initial => "start",
                VertexKind::Final => "end",
                _ => "history",
            });
            self.chart.add_vertex(Vertex { kind, words, range, region, ..Vertex::default() })
        })
    }

    fn note(&mut self, index: NoteIndex) {
        match &self.notes[index].target {
            NoteTarget::Elements(states) => {
                self.attached.extend(states.iter().map(|state| (state.as_str(), index)));
            }
            NoteTarget::Previous => self.attached.extend(self.previous.map(|state| (state, index))),
            NoteTarget::Link(range) => {
                let last = self.chart.transitions.last_mut().filter(|last| last.range == *range);
                last.into_iter().for_each(|transition| transition.notes.push(index));
            }
            NoteTarget::Floating | NoteTarget::Member { .. } => {}
        }
    }
}
