//! The state that the passes over a scope's class diagrams share.

use oclave_syntax::diagram::structure::{Entity, Structure};
use rustc_hash::FxHashMap;

use super::features::Derivation;
use super::implied::Implied;
use super::{Assumption, Placed};
use crate::constraints::Binding;
use crate::ir::{Class, ClassId, Declared, Property, PropertyId};
use crate::{Diagnostic, Name, Reference, Severity, Sink, Symbol, TextRange, Unit};

/// An index into [`Builder::drafts`].
pub(super) type DraftIndex = usize;

#[derive(Default)]
pub(super) struct Builder<'db> {
    pub(super) drafts: Vec<Draft<'db>>,
    /// Also by the id of each qualified spelling of a name.
    pub(super) by_id: FxHashMap<ClassId, DraftIndex>,
    /// The plain names that several packages declare.
    pub(super) ambiguous: FxHashMap<&'db str, Vec<DraftIndex>>,
    pub(super) properties: FxHashMap<(ClassId, Name), u32>,
    pub(super) derivations: Vec<Derivation>,
    pub(super) sheets: Vec<Sheet<'db>>,
}

pub(super) struct Draft<'db> {
    pub(super) class: Class,
    /// Its packages, joined by `::`.
    pub(super) path: Name,
    /// With the sheet of each. Empty for a class that only relations name.
    pub(super) entities: Vec<(usize, &'db Entity)>,
    pub(super) implied: Vec<Implied>,
    /// The OCL that says something about it.
    pub(super) bindings: Vec<Binding<'db>>,
    pub(super) has_errors: bool,
}

/// One unit, and what is found in it.
pub(super) struct Sheet<'db> {
    pub(super) unit: Unit<'db>,
    pub(super) text: &'db str,
    pub(super) structure: &'db Structure,
    pub(super) is_typed: bool,
    /// The path of each of the structure's packages.
    pub(super) paths: Vec<Name>,
    /// Aliases of classes, and the names of whatever is not a class.
    pub(super) local: FxHashMap<&'db str, Option<DraftIndex>>,
    pub(super) sink: Sink,
    pub(super) declarations: Vec<Reference>,
    pub(super) assumptions: Vec<Assumption>,
    pub(super) bindings: Vec<Placed<'db>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Site {
    pub(super) sheet: usize,
    pub(super) range: TextRange,
}

impl Builder<'_> {
    pub(super) fn class(&self, id: ClassId) -> &Class {
        &self.drafts[self.by_id[&id]].class
    }

    pub(super) fn property(&self, id: PropertyId) -> &Property {
        &self.class(id.class).properties[id.index as usize]
    }

    pub(super) fn property_mut(&mut self, id: PropertyId) -> &mut Property {
        &mut self.drafts[self.by_id[&id.class]].class.properties[id.index as usize]
    }

    /// Its own or an inherited one.
    pub(super) fn property_named(&self, draft: DraftIndex, name: &Name) -> Option<PropertyId> {
        self.drafts[draft].class.lineage.iter().find_map(|&class| {
            Some(PropertyId { class, index: *self.properties.get(&(class, name.clone()))? })
        })
    }

    pub(super) fn add_property(
        &mut self,
        draft: DraftIndex,
        name: Name,
        declared: Declared,
    ) -> &mut Property {
        let class = &mut self.drafts[draft].class;
        let id = PropertyId { class: class.id, index: class.properties.len() as u32 };
        self.properties.insert((class.id, name.clone()), id.index);
        class.properties.push_mut(Property {
            id,
            name,
            declared,
            is_static: false,
            is_read_only: false,
            is_derived: false,
            role: None,
        })
    }

    pub(super) fn imply(&mut self, class: ClassId, implied: Implied) {
        self.drafts[self.by_id[&class]].implied.push(implied);
    }

    pub(super) fn declare(&mut self, site: Site, symbol: Symbol) {
        self.sheets[site.sheet].declarations.push(Reference { range: site.range, symbol });
    }

    pub(super) fn refer(&mut self, site: Site, symbol: Symbol) {
        self.sheets[site.sheet].sink.refer(site.range, symbol);
    }

    /// Reports what the author of a sketch would want to know too, there as a warning.
    pub(super) fn report(&mut self, sheet: usize, about: DraftIndex, mut found: Diagnostic) {
        let sheet = &mut self.sheets[sheet];
        if !sheet.is_typed {
            found.severity = found.severity.max(Severity::Warning);
        }
        self.drafts[about].has_errors |= found.severity == Severity::Error;
        sheet.sink.report(found);
    }

    /// Reports what matters only once the diagram has a meaning.
    pub(super) fn report_if_typed(&mut self, sheet: usize, about: DraftIndex, found: Diagnostic) {
        if self.sheets[sheet].is_typed {
            self.report(sheet, about, found);
        }
    }
}
