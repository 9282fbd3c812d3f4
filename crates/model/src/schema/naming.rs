//! Which classes there are, and which one a name means.
//!
//! All declarations of a name are one class, unless they stand in different packages.

use oclave_syntax::diagram::Text;
use oclave_syntax::diagram::structure::{End, Entity, EntityKind, Structure};
use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::{Builder, Draft, DraftIndex, Site};
use crate::ir::{Class, ClassId, ClassKind};
use crate::names::is_identifier;
use crate::outline::{has_objects, is_class};
use crate::{Name, Symbol};

/// The path of each package.
pub(super) fn package_paths(structure: &Structure) -> Vec<Name> {
    let mut paths: Vec<Name> = Vec::with_capacity(structure.packages.len());
    for package in &structure.packages {
        let outer = package.parent.and_then(|parent| paths.get(parent));
        paths.push(join(outer.map_or("", Name::as_str), &package.name.text.replace('.', "::")));
    }
    paths
}

fn join(outer: &str, inner: &str) -> Name {
    if outer.is_empty() || inner.is_empty() {
        Name::new(if outer.is_empty() { inner } else { outer })
    } else {
        Name::new(format!("{outer}::{inner}"))
    }
}

/// Splits `a.b.C` or `a::b::C` into its path, with `::`, and its plain name.
fn split_path(name: &str) -> (Name, &str) {
    match name.bytes().rposition(|byte| matches!(byte, b'.' | b':')) {
        Some(index) if is_identifier(&name[index + 1..]) && !name.contains(' ') => {
            (name[..index].trim_end_matches(':').replace('.', "::").into(), &name[index + 1..])
        }
        _ => (Name::default(), name),
    }
}

/// What OCL calls the entity: the name that is drawn if OCL can spell it, and else the alias.
fn own_name(entity: &Entity) -> &Text {
    entity.display.as_ref().filter(|display| is_identifier(&display.text)).unwrap_or(&entity.name)
}

impl<'db> Builder<'db> {
    pub(super) fn declare_classes(&mut self) {
        let mut declarations = Vec::new();
        let mut first_paths = FxHashMap::<&str, Name>::default();
        for (index, sheet) in self.sheets.iter().enumerate() {
            for entity in sheet.structure.entities.iter().filter(|entity| is_class(entity.kind)) {
                let (written, plain) = split_path(&own_name(entity).text);
                let path = join(entity.package.map_or("", |it| &sheet.paths[it]), &written);
                if !path.is_empty() && *first_paths.entry(plain).or_insert(path.clone()) != path {
                    self.ambiguous.insert(plain, Vec::new());
                }
                declarations.push((index, entity, path, plain));
            }
        }
        self.drafts.reserve(declarations.len());
        self.by_id.reserve(declarations.len());
        for (sheet, entity, path, plain) in declarations {
            let draft = self.draft_for(path, plain);
            self.add_entity(sheet, entity, draft);
        }
        self.add_qualified_spellings();
        (0..self.sheets.len()).for_each(|sheet| self.read_other_entities(sheet));
    }

    fn draft_for(&mut self, path: Name, plain: &'db str) -> DraftIndex {
        let rivals = self.ambiguous.get_mut(plain);
        let name = if rivals.is_some() { join(&path, plain) } else { plain.into() };
        let id = ClassId::named(&name);
        let draft = *self.by_id.entry(id).or_insert(self.drafts.len());
        if draft == self.drafts.len() {
            rivals.into_iter().for_each(|rivals| rivals.push(draft));
            self.drafts.push(Draft::new(id, name));
        }
        if !path.is_empty() {
            self.drafts[draft].path = path;
        }
        draft
    }

    fn add_entity(&mut self, sheet: usize, entity: &'db Entity, draft: DraftIndex) {
        let Draft { class, entities, .. } = &mut self.drafts[draft];
        entities.push((sheet, entity));
        classify(class, entity);
        let symbol = Symbol::Class(class.id);
        if entity.kind != EntityKind::Addition {
            self.declare(Site { sheet, range: own_name(entity).range }, symbol);
        }
        if entity.display.is_some() {
            self.sheets[sheet].local.insert(&entity.name.text, Some(draft));
        }
    }

    /// Lets OCL write `b::C` and `a::b::C` for the class `C` in the package `a::b`.
    fn add_qualified_spellings(&mut self) {
        let mut spellings = FxHashMap::default();
        for (index, draft) in self.drafts.iter().enumerate().filter(|it| !it.1.path.is_empty()) {
            let full = join(&draft.path, split_path(&draft.class.name).1);
            let starts = draft.path.match_indices("::").map(|(offset, _)| offset + 2);
            for start in starts.chain([0]) {
                let id = ClassId::named(&full[start..]);
                spellings.entry(id).and_modify(|only| *only = None).or_insert(Some(index));
            }
        }
        let mut unique: Vec<_> =
            spellings.into_iter().filter_map(|(id, it)| Some((id, it?))).collect();
        unique.retain(|(id, _)| !self.by_id.contains_key(id));
        self.by_id.extend(unique);
    }

    /// Sets aside the names of objects, actors and packages, and reads each `Name : member`.
    fn read_other_entities(&mut self, sheet: usize) {
        let structure = self.sheets[sheet].structure;
        let is_other =
            |entity: &&Entity| !is_class(entity.kind) && entity.kind != EntityKind::Addition;
        for entity in structure.entities.iter().filter(is_other) {
            self.sheets[sheet].local.entry(&entity.name.text).or_insert(None);
        }
        for package in &structure.packages {
            if self.find(sheet, &package.name.text, None).is_none() {
                self.sheets[sheet].local.insert(&package.name.text, None);
            }
        }
        for entity in structure.entities.iter().filter(|it| it.kind == EntityKind::Addition) {
            if let Some(draft) = self.mention(sheet, &entity.name, entity.package) {
                self.add_entity(sheet, entity, draft);
            }
        }
    }

    /// The class that `name` means where it stands.
    pub(super) fn find(
        &self,
        sheet: usize,
        name: &str,
        package: Option<usize>,
    ) -> Option<DraftIndex> {
        let sheet = &self.sheets[sheet];
        if let Some(&local) = sheet.local.get(name) {
            return local;
        }
        let (written, plain) = split_path(name);
        let Some(rivals) = self.ambiguous.get(plain) else {
            return self.by_id.get(&ClassId::named(plain)).copied();
        };
        let here = join(package.map_or("", |package| &sheet.paths[package]), &written);
        let nearness = |&&draft: &&DraftIndex| {
            let path = &self.drafts[draft].path;
            let shared = path.split("::").zip(here.split("::")).take_while(|(a, b)| a == b).count();
            (*path == here, !written.is_empty() && path.ends_with(written.as_str()), shared)
        };
        rivals.iter().rev().max_by_key(nearness).copied()
    }

    /// The same for a name in a relation, which declares a class if nothing else does.
    pub(super) fn mention(
        &mut self,
        sheet: usize,
        name: &'db Text,
        package: Option<usize>,
    ) -> Option<DraftIndex> {
        let site = Site { sheet, range: name.range };
        let local = self.sheets[sheet].local.get(name.as_str()).copied();
        if let Some(draft) = local.unwrap_or_else(|| self.find(sheet, &name.text, package)) {
            if local.is_none() || self.drafts[draft].class.name == name.text {
                self.refer(site, Symbol::Class(self.drafts[draft].class.id));
            }
            return Some(draft);
        }
        if local.is_some() {
            return None;
        }
        let draft = self.draft_for(Name::default(), split_path(&name.text).1);
        self.declare(site, Symbol::Class(self.drafts[draft].class.id));
        Some(draft)
    }

    /// The classes at the ends of each of the sheet's relations, where both are classes.
    pub(super) fn relation_ends(&mut self, sheet: usize) -> Vec<Option<[DraftIndex; 2]>> {
        let structure = self.sheets[sheet].structure;
        // Beside objects, a name that nothing declares is more likely another object.
        let declares = !has_objects(structure);
        let shapes = structure.relations.iter().flat_map(|it| [&it.left, &it.right]);
        let shapes: FxHashSet<&str> =
            shapes.filter(|end| end.shape.is_some()).map(|end| end.name.as_str()).collect();
        let mut resolve = |end: &'db End, package| {
            let name = end.name.as_str();
            let counts = declares || self.find(sheet, name, package).is_some();
            (counts && !shapes.contains(name)).then(|| self.mention(sheet, &end.name, package))?
        };
        let ends = structure.relations.iter().map(|relation| {
            let left = resolve(&relation.left, relation.package);
            let right = resolve(&relation.right, relation.package);
            Some([left?, right?])
        });
        ends.collect()
    }
}

fn classify(class: &mut Class, entity: &Entity) {
    match entity.kind {
        EntityKind::AbstractClass => class.is_abstract = true,
        EntityKind::Interface => class.kind = ClassKind::Interface,
        EntityKind::Enum => class.kind = ClassKind::Enum,
        _ => {}
    }
    for stereotype in entity.stereotypes.iter().flat_map(|it| it.text.split(',')) {
        match stereotype.replace([' ', '_', '-'], "").to_ascii_lowercase().as_str() {
            "abstract" => class.is_abstract = true,
            "external" => class.is_external = true,
            "interface" => class.kind = ClassKind::Interface,
            "enum" | "enumeration" => class.kind = ClassKind::Enum,
            "datatype" => class.kind = ClassKind::DataType,
            _ => {}
        }
    }
}

impl Draft<'_> {
    fn new(id: ClassId, name: Name) -> Self {
        let class = Class {
            id,
            name,
            kind: ClassKind::Class,
            is_abstract: false,
            is_external: false,
            parents: Vec::new(),
            lineage: Vec::new(),
            children: Vec::new(),
            properties: Vec::new(),
            operations: Vec::new(),
            literals: Vec::new(),
        };
        Self {
            class,
            path: Name::default(),
            entities: Vec::new(),
            implied: Vec::new(),
            bindings: Vec::new(),
            has_errors: false,
        }
    }
}
