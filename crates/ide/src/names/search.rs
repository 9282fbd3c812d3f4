//! Every mention of one thing in a project.

use itertools::Itertools;
use oclave_model::ir::{Classes, OperationId};
use oclave_model::{
    Db, Diagram, Location, Name, SourceFile, Symbol, TextRange, Unit, diagrams, locate, scope,
    symbol_location, visible_files,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Meaning, Mention, mentions};
use crate::model_file;
use crate::text::lower_first;
use crate::trees::all_units;

/// Ids mean something in one file's scope alone, so across files a thing is known by its declaration.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Identity {
    pub(crate) declaration: Location,
    pub(crate) name: Name,
    pub(crate) sort: Sort,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Sort {
    Class,
    /// A role that is not written, and so is named after its class.
    ImpliedRole,
    Member,
    Local,
    State,
    Diagram,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extent {
    /// The thing itself, and an operation's overrides.
    Same,
    /// Also all that must keep its name in step with it.
    Namesakes,
}

pub(crate) struct Found<'db> {
    pub(crate) unit: Unit<'db>,
    pub(crate) mention: &'db Mention,
    pub(crate) identity: Identity,
}

pub(crate) fn identify<'db>(
    db: &'db dyn Db,
    unit: Unit<'db>,
    meaning: &Meaning,
) -> Option<Identity> {
    let local = |unit: Unit<'db>, range: TextRange, sort| {
        Some(Identity {
            declaration: locate(db, unit, range),
            name: unit.text(db).get(std::ops::Range::<usize>::from(range))?.into(),
            sort,
        })
    };
    let declared_in = |diagram: Diagram<'db>| {
        let own = &mentions(db, diagram.into()).all;
        own.iter().find(|it| it.is_declaration && it.meaning == *meaning).map(|it| it.range)
    };
    let file = || model_file(db, unit.file(db));
    match meaning {
        Meaning::Symbol(Symbol::Local(range)) => local(unit, *range, Sort::Local),
        Meaning::Symbol(symbol) => identify_symbol(db, file()?, *symbol),
        Meaning::State { diagram, .. } => {
            let diagram = diagram_named(db, file()?, diagram)?;
            local(diagram.into(), declared_in(diagram)?, Sort::State)
        }
        Meaning::Diagram(name) => {
            let diagram = diagram_named(db, file()?, name)?;
            let declaration = locate(db, diagram, declared_in(diagram).unwrap_or_default());
            Some(Identity { declaration, name: name.clone(), sort: Sort::Diagram })
        }
    }
}

fn diagram_named<'db>(db: &'db dyn Db, file: SourceFile, name: &str) -> Option<Diagram<'db>> {
    let mut visible = visible_files(db, file).iter().rev().flat_map(|&file| diagrams(db, file));
    visible.find(|diagram| diagram.name(db) == name).copied()
}

fn identify_symbol(db: &dyn Db, file: SourceFile, symbol: Symbol) -> Option<Identity> {
    let (classes, declaration) = (scope(db, file), symbol_location(db, file, symbol)?);
    let (name, sort) = match symbol {
        Symbol::Class(id) => (plain_name(&classes.class(id).name), Sort::Class),
        Symbol::Property(id) => {
            let (property, written) =
                (classes.property(id), &declaration.file.text(db)[declaration.range]);
            let target = property.declared.ty.class().filter(|_| property.role.is_some());
            let is_implied = !written.contains(property.name.as_str())
                && (target.is_some() || lower_first(written) == property.name)
                || target.is_some_and(|target| classes.class(target).name == written);
            (property.name.as_str(), if is_implied { Sort::ImpliedRole } else { Sort::Member })
        }
        Symbol::Operation(id) => (classes.operation(id).name.as_str(), Sort::Member),
        Symbol::Parameter(id, index) => {
            (classes.operation(id).parameters[index as usize].name.as_str(), Sort::Member)
        }
        Symbol::EnumLiteral(id, index) => {
            (classes.class(id).literals[index as usize].as_str(), Sort::Member)
        }
        Symbol::Local(_) => return None,
    };
    Some(Identity { declaration, name: name.into(), sort })
}

fn plain_name(qualified: &str) -> &str {
    qualified.rsplit("::").next().unwrap_or(qualified)
}

/// The operation and those that it overrides, nearest first.
pub(super) fn overridden(classes: &dyn Classes, id: OperationId) -> Vec<OperationId> {
    let own = classes.operation(id);
    let inherited = classes.operations_named(id.class, &own.name).into_iter();
    let inherited = inherited
        .filter(|it| it.id.class != id.class && it.parameters.len() == own.parameters.len());
    std::iter::once(id).chain(inherited.map(|it| it.id)).collect()
}

/// In the order of the files and of their text.
pub(crate) fn search<'db>(
    db: &'db dyn Db,
    files: &[SourceFile],
    start: &Identity,
    extent: Extent,
) -> Vec<Found<'db>> {
    // What every spelling has: a role may differ from its class in the first letter and by a number.
    let mut letters = start.name.trim_end_matches(|it: char| it.is_ascii_digit()).chars();
    letters.next();
    let stem = if start.sort == Sort::ImpliedRole {
        letters.as_str()
    } else {
        &start.name[start.name.chars().next().map_or(0, char::len_utf8)..]
    };
    let mut search = Search { db, stem, extent, found: Vec::new(), leads: FxHashMap::default() };
    for &file in files {
        if [stem, "!include"].iter().any(|it| file.text(db).contains(it)) {
            let mut known = FxHashMap::default();
            let units = all_units(db, file).filter(|unit| unit.text(db).contains(stem));
            units.for_each(|unit| search.read(unit, &mut known));
        }
    }
    let (mut reached, mut pending) = (FxHashSet::from_iter([start]), vec![start]);
    while let Some(next) = pending.pop() {
        let leads = search.leads.get(next).into_iter().flatten();
        pending.extend(leads.filter(|lead| reached.insert(lead)));
    }
    search.found.retain(|found| reached.contains(&found.identity));
    search.found
}

struct Search<'a, 'db> {
    db: &'db dyn Db,
    stem: &'a str,
    extent: Extent,
    found: Vec<Found<'db>>,
    /// Whoever finds the key finds the values too.
    leads: FxHashMap<Identity, Vec<Identity>>,
}

impl<'db> Search<'_, 'db> {
    /// `known` holds the identities of the file's symbols.
    fn read(&mut self, unit: Unit<'db>, known: &mut FxHashMap<Symbol, Option<Identity>>) {
        let (db, text, stem) = (self.db, unit.text(self.db), self.stem);
        let (own, first) = (mentions(db, unit), self.found.len());
        for mention in own.all.iter().filter(|it| text[it.range].contains(stem)) {
            let identity = match mention.meaning {
                Meaning::Symbol(symbol) if !matches!(symbol, Symbol::Local(_)) => {
                    known.entry(symbol).or_insert_with(|| self.meet(unit, symbol)).clone()
                }
                _ => identify(db, unit, &mention.meaning),
            };
            self.found.extend(identity.map(|identity| Found { unit, mention, identity }));
        }
        let in_one_place = (self.found[first..].iter().tuple_windows())
            .filter(|(one, other)| one.mention.range == other.mention.range)
            .filter(|(one, other)| {
                [one, other].iter().all(|it| it.identity.sort != Sort::ImpliedRole)
            })
            .map(|(one, other)| [one.identity.clone(), other.identity.clone()]);
        let is_relevant = |symbol: &Symbol| match symbol {
            Symbol::Local(range) => text[*range].contains(stem),
            _ => known.contains_key(symbol),
        };
        let tied = own.ties.iter().filter(|tie| tie.iter().any(is_relevant)).filter_map(|tie| {
            let [one, other] = tie.map(|it| identify(db, unit, &Meaning::Symbol(it)));
            Some([one?, other?])
        });
        for pair in in_one_place.chain(tied).collect_vec() {
            let is_local = pair.iter().all(|it| it.sort == Sort::Local);
            if is_local || self.extent == Extent::Namesakes {
                self.tie(pair);
            }
        }
    }

    /// Notes what else a symbol leads to.
    fn meet(&mut self, unit: Unit<'db>, symbol: Symbol) -> Option<Identity> {
        let (db, file) = (self.db, model_file(self.db, unit.file(self.db))?);
        let (identity, classes) = (identify_symbol(db, file, symbol)?, scope(db, file));
        let related = match symbol {
            Symbol::Operation(id) => {
                overridden(&classes, id).into_iter().skip(1).map(Symbol::Operation).collect()
            }
            Symbol::Property(id)
                if identity.sort == Sort::ImpliedRole && self.extent == Extent::Namesakes =>
            {
                let mut mentioned = oclave_model::Mentions::default();
                mentioned.ty(&classes.property(id).declared.ty);
                mentioned.0.into_iter().map(Symbol::Class).collect()
            }
            _ => Vec::new(),
        };
        for other in related.into_iter().filter_map(|it| identify_symbol(db, file, it)) {
            self.tie([other, identity.clone()]);
        }
        Some(identity)
    }

    /// What is only named after a class follows the class, but does not lead to it.
    fn tie(&mut self, [one, other]: [Identity; 2]) {
        for (from, to) in [(&one, &other), (&other, &one)] {
            if to.sort != Sort::Class || from.sort == Sort::Local && from.name == to.name {
                self.leads.entry(from.clone()).or_default().push(to.clone());
            }
        }
    }
}
