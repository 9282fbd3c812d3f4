//! Classes from class diagrams.
//!
//! One query builds all the classes of a scope, since any line may add to any class. It publishes them
//! as tracked structs, whose fields are compared one by one, so an edit reaches only the readers of the
//! classes and units that it changed.

mod associations;
mod builder;
mod composition;
mod contexts;
mod ends;
mod features;
mod hierarchy;
mod implied;
mod members;
mod naming;
mod roles;
mod types;

use std::sync::Arc;

use oclave_syntax::diagram::Body;
use oclave_syntax::diagram::structure::Structure;
use rustc_hash::FxHashMap;

use self::associations::Associations;
pub(crate) use self::associations::is_association;
use self::builder::{Builder, Draft, Sheet};
pub(crate) use self::ends::written_role;
use self::hierarchy::Generalisation;
pub(crate) use self::implied::Implied;
pub(crate) use self::types::{UNTYPED, ocl_primitive, read_type, type_of, usual};
use crate::constraints::Binding;
use crate::ir::{Class, ClassId, Multiplicity};
use crate::outline::{diagram_outline, file_outline};
use crate::scope::Sources;
use crate::{Db, Diagnostic, Name, Reference, TextRange, TextSize, Unit, parsed};

#[salsa::tracked]
pub(crate) struct Schema<'db> {
    /// In the order of declaration.
    #[tracked]
    #[returns(deref)]
    pub(crate) entries: Vec<Entry<'db>>,
    #[tracked]
    #[returns(deref)]
    pub(crate) names: Vec<Name>,
    /// Also by the id of each qualified spelling of a name.
    #[tracked]
    pub(crate) by_id: FxHashMap<ClassId, Entry<'db>>,
    #[tracked]
    #[returns(deref)]
    pub(crate) findings: Vec<Findings<'db>>,
}

/// One class.
#[salsa::tracked(debug)]
pub(crate) struct Entry<'db> {
    #[returns(copy)]
    pub(crate) sources: Sources<'db>,
    #[returns(copy)]
    pub(crate) id: ClassId,
    #[tracked]
    pub(crate) class: Arc<Class>,
    #[tracked]
    #[returns(deref)]
    pub(crate) implied: Vec<Implied>,
    #[tracked]
    #[returns(deref)]
    pub(crate) bindings: Vec<Binding<'db>>,
    #[tracked]
    #[returns(copy)]
    pub(crate) has_errors: bool,
}

/// What building the schema found in one unit.
#[salsa::tracked]
pub(crate) struct Findings<'db> {
    #[returns(copy)]
    pub(crate) unit: Unit<'db>,
    #[tracked]
    #[returns(deref)]
    pub(crate) diagnostics: Vec<Diagnostic>,
    #[tracked]
    #[returns(deref)]
    pub(crate) declarations: Vec<Reference>,
    #[tracked]
    #[returns(deref)]
    pub(crate) references: Vec<Reference>,
    #[tracked]
    #[returns(deref)]
    pub(crate) assumptions: Vec<Assumption>,
    #[tracked]
    #[returns(deref)]
    pub(crate) bindings: Vec<Placed<'db>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub(crate) struct Placed<'db> {
    pub(crate) binding: Binding<'db>,
    pub(crate) offset: TextSize,
}

/// What an association end leaves unsaid.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assumption {
    /// The end's quoted text, or else its class name.
    pub range: TextRange,
    pub is_left: bool,
    pub role: Option<Name>,
    pub multiplicity: Option<Multiplicity>,
}

#[salsa::tracked(returns(copy))]
pub(crate) fn schema<'db>(db: &'db dyn Db, sources: Sources<'db>) -> Schema<'db> {
    let mut builder = Builder::default();
    for &file in sources.files(db) {
        let outline = file_outline(db, file);
        let sheets = outline.schema_units.iter().map(|&unit| sheet(db, unit, outline.is_typed));
        builder.sheets.extend(sheets);
    }
    builder
        .properties
        .reserve(builder.sheets.iter().map(|sheet| name_count(sheet.structure)).sum());
    builder.declare_classes();
    let (generalisations, mut associations) = builder.read_relations();
    let order = builder.build_hierarchy(generalisations);
    let mut reading = members::Reading::default();
    order.iter().for_each(|&draft| builder.read_members(draft, &mut reading));
    let compositions = builder.assume_multiplicities(&mut associations.all);
    builder.make_roles(&mut associations.all, &order);
    builder.imply_ownership(&compositions, &associations.all);
    builder.record_assumptions(&associations);
    builder.bind_passages(db, sources);
    builder.bind_defaults(db, sources, reading.defaults);
    builder.mark_derived();
    builder.inherit_queries(&order);
    builder.publish(db, sources)
}

/// About how many members and roles it declares.
fn name_count(structure: &Structure) -> usize {
    let members: usize = structure.entities.iter().map(|entity| entity.members.len()).sum();
    members + 2 * structure.relations.len()
}

static NO_STRUCTURE: Structure = Structure {
    packages: Vec::new(),
    entities: Vec::new(),
    relations: Vec::new(),
    association_classes: Vec::new(),
};

fn sheet<'db>(db: &'db dyn Db, unit: Unit<'db>, is_typed: bool) -> Sheet<'db> {
    let (mut structure, mut local) = (&NO_STRUCTURE, FxHashMap::default());
    if let Unit::Diagram(diagram) = unit
        && diagram_outline(db, diagram).has_classes
        && let tree = &parsed(db, diagram).tree
        && let Body::Class(own) = &tree.body
    {
        structure = own;
        local.extend(
            tree.notes.iter().filter_map(|note| Some((note.alias.as_ref()?.as_str(), None))),
        );
    }
    Sheet {
        unit,
        text: unit.text(db),
        structure,
        is_typed,
        paths: naming::package_paths(structure),
        local,
        sink: crate::Sink::default(),
        declarations: Vec::with_capacity(2 * name_count(structure)),
        assumptions: Vec::new(),
        bindings: Vec::new(),
    }
}

impl<'db> Builder<'db> {
    fn read_relations(&mut self) -> (Vec<Generalisation>, Associations<'db>) {
        let mut generalisations = self.declared_generalisations();
        let mut associations = Associations::default();
        for sheet in 0..self.sheets.len() {
            let structure = self.sheets[sheet].structure;
            associations.reserve(structure.relations.len());
            for (relation, ends) in structure.relations.iter().zip(self.relation_ends(sheet)) {
                let Some(ends) = ends else { continue };
                generalisations.extend(Generalisation::of(sheet, relation, ends));
                if is_association(relation) {
                    self.draw_association(&mut associations, sheet, relation, ends);
                }
            }
            for written in &structure.association_classes {
                self.attach_association_class(&mut associations, sheet, written);
            }
        }
        (generalisations, associations)
    }

    fn publish(self, db: &'db dyn Db, sources: Sources<'db>) -> Schema<'db> {
        let names = self.drafts.iter().map(|draft| draft.class.name.clone()).collect();
        let entry = |Draft { class, implied, bindings, has_errors, .. }| {
            Entry::new(db, sources, class.id, Arc::new(class), implied, bindings, has_errors)
        };
        let entries: Vec<_> = self.drafts.into_iter().map(entry).collect();
        let by_id = self.by_id.into_iter().map(|(id, draft)| (id, entries[draft])).collect();
        let findings = |Sheet { unit, sink, declarations, assumptions, bindings, .. }| {
            Findings::new(
                db,
                unit,
                sink.diagnostics,
                declarations,
                sink.references,
                assumptions,
                bindings,
            )
        };
        Schema::new(db, entries, names, by_id, self.sheets.into_iter().map(findings).collect())
    }
}

#[salsa::tracked]
fn findings_by_unit<'db>(
    db: &'db dyn Db,
    sources: Sources<'db>,
) -> FxHashMap<Unit<'db>, Findings<'db>> {
    schema(db, sources).findings(db).iter().map(|&findings| (findings.unit(db), findings)).collect()
}

/// In the scope of the unit's own file. `None` for a unit with no classes and no OCL.
#[salsa::tracked(returns(copy))]
pub(crate) fn findings<'db>(db: &'db dyn Db, unit: Unit<'db>) -> Option<Findings<'db>> {
    if let Unit::Diagram(diagram) = unit
        && !diagram_outline(db, diagram).adds_to_schema()
    {
        return None;
    }
    findings_by_unit(db, crate::scope::sources(db, unit.file(db))).get(&unit).copied()
}
