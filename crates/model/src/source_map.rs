//! Where symbols and rules are written.

use rustc_hash::FxHashMap;

use crate::constraints::{Binding, Statement, statements};
use crate::ir::Rule;
use crate::schema::{findings, schema};
use crate::scope::{Sources, entry, sources};
use crate::{
    Assumption, Db, Diagram, Location, Reference, SourceFile, Symbol, TextRange, Unit, locate,
};

/// The names that the unit declares, which are among its references too. A role that is not written is
/// declared at its end's class name.
pub fn declarations<'db>(db: &'db dyn Db, unit: impl Into<Unit<'db>>) -> &'db [Reference] {
    findings(db, unit.into()).map_or(&[], |findings| findings.declarations(db))
}

/// What the diagram's association ends leave unsaid.
pub fn assumptions<'db>(db: &'db dyn Db, diagram: Diagram<'db>) -> &'db [Assumption] {
    findings(db, diagram.into()).map_or(&[], |findings| findings.assumptions(db))
}

/// Where a symbol of the file's scope is first declared.
pub fn symbol_location(db: &dyn Db, file: SourceFile, symbol: Symbol) -> Option<Location> {
    let sources = sources(db, file);
    if let Some(&Site(unit, range)) = source_map(db, sources).symbols.get(&symbol) {
        return Some(locate(db, unit, range));
    }
    // What a contract redeclared is written in an ancestor.
    let (id, parameter) = match symbol {
        Symbol::Operation(id) => (id, None),
        Symbol::Parameter(id, index) => (id, Some(index)),
        _ => return None,
    };
    let class = entry(db, sources, id.class)?.class(db);
    let own = class.operations.get(id.index as usize)?;
    let ancestors = class.lineage[1..].iter().filter_map(|&id| entry(db, sources, id));
    let mut inherited = ancestors.flat_map(|entry| &entry.class(db).operations);
    let id = inherited.find(|it| it.name == own.name && it.parameters == own.parameters)?.id;
    symbol_location(
        db,
        file,
        parameter.map_or(Symbol::Operation(id), |index| Symbol::Parameter(id, index)),
    )
}

/// The clause, or the property that gives the rule.
pub fn rule_location(db: &dyn Db, file: SourceFile, rule: Rule) -> Option<Location> {
    let (class, index) = match rule {
        Rule::Multiplicity(id) | Rule::Range(id) => {
            return symbol_location(db, file, Symbol::Property(id));
        }
        Rule::Invariant(class, index) => (class, index as usize),
        Rule::Precondition(id, index) | Rule::Postcondition(id, index) => {
            (id.class, index as usize)
        }
    };
    let sources = sources(db, file);
    let entry = entry(db, sources, class)?;
    let is_of_kind = |statement: &Statement| match (statement, rule) {
        (Statement::Invariant(_), Rule::Invariant(..)) => true,
        (Statement::Precondition(own, _), Rule::Precondition(id, _))
        | (Statement::Postcondition(own, _), Rule::Postcondition(id, _)) => *own == id,
        _ => false,
    };
    let mut written = statements(db, entry);
    written.retain(|(_, item)| is_of_kind(&item.statement));
    if let Some((binding, item)) = written.get(index) {
        let &Site(unit, start) = source_map(db, sources).bindings.get(binding)?;
        return Some(locate(db, unit, item.range + start.start()));
    }
    let mut implied = entry.implied(db).iter().filter_map(|implied| implied.invariant_at());
    let role =
        implied.nth(index - written.len()).filter(|_| matches!(rule, Rule::Invariant(..)))?;
    symbol_location(db, file, Symbol::Property(role))
}

#[derive(salsa::SalsaValue)]
struct SourceMap<'db> {
    symbols: FxHashMap<Symbol, Site<'db>>,
    /// An empty range where each starts.
    bindings: FxHashMap<Binding<'db>, Site<'db>>,
}

#[derive(Clone, Copy, salsa::SalsaValue)]
struct Site<'db>(Unit<'db>, TextRange);

#[salsa::tracked(no_eq)]
fn source_map<'db>(db: &'db dyn Db, sources: Sources<'db>) -> SourceMap<'db> {
    let mut map = SourceMap { symbols: FxHashMap::default(), bindings: FxHashMap::default() };
    for findings in schema(db, sources).findings(db) {
        let unit = findings.unit(db);
        for declaration in findings.declarations(db) {
            map.symbols.entry(declaration.symbol).or_insert(Site(unit, declaration.range));
        }
        map.bindings.extend(
            findings
                .bindings(db)
                .iter()
                .map(|it| (it.binding, Site(unit, TextRange::empty(it.offset)))),
        );
    }
    map
}
