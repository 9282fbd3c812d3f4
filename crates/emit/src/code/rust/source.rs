//! The public structs and enums of a crate, read from its source.

use std::collections::BTreeMap;

use itertools::Itertools;
use syn::{
    FnArg, GenericArgument, ImplItem, Item, Pat, PathArguments, ReturnType, Type, UseTree,
    Visibility,
};

use crate::code::Refusal;
use crate::code::text::normal;

/// How deeply modules and type aliases are followed.
const DEEPEST: usize = 16;
const SCALARS: &str = "bool i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64 String";

/// Structs and enums are by their `normal` names.
#[derive(Default)]
pub(super) struct Source {
    pub(super) structs: BTreeMap<String, Struct>,
    pub(super) enums: BTreeMap<String, Enum>,
    aliases: BTreeMap<String, Type>,
    blocks: Vec<syn::ItemImpl>,
    /// The public module that re-exports a name, or with `name::*` all of the module `name`.
    exports: BTreeMap<String, String>,
}

pub(super) struct Struct {
    pub(super) path: String,
    pub(super) fields: Vec<Field>,
    pub(super) functions: Vec<Function>,
    pub(super) has_default: bool,
}

pub(super) struct Field {
    pub(super) name: String,
    pub(super) ty: Type,
    pub(super) is_public: bool,
}

pub(super) struct Function {
    pub(super) name: String,
    /// `&self` or `&mut self`, by whether it is the latter.
    pub(super) mutates: Option<bool>,
    pub(super) parameters: Vec<Field>,
    pub(super) result: Option<Type>,
}

#[derive(Clone, serde::Serialize)]
pub(super) struct Enum {
    path: String,
    variants: Vec<Variant>,
}

#[derive(Clone, serde::Serialize)]
struct Variant {
    name: String,
    is_unit: bool,
}

type Reader<'a> = &'a dyn Fn(&str) -> Option<String>;

/// Where a module's children are on disk, and what outside code calls it.
struct Module {
    folder: String,
    /// A private module starts anew, without the leading `::`.
    path: String,
    depth: usize,
}

impl Source {
    /// Empty if there is no library near the output folder.
    pub(super) fn read(name: &str, read: Reader<'_>) -> Result<Self, Refusal> {
        let mut source = Self::default();
        let folders =
            ["../src".into(), "../../src".into(), format!("../../{name}/src"), "src".into()];
        if let Some(folder) = folders.into_iter().find(|it| read(&format!("{it}/lib.rs")).is_some())
        {
            let root = Module { folder, path: format!("::{name}"), depth: 0 };
            source.add_file(&[format!("{}/lib.rs", root.folder)], &root, read)?;
        }
        std::mem::take(&mut source.blocks).into_iter().for_each(|block| source.add_block(block));
        source.follow_exports();
        Ok(source)
    }

    fn add_file(
        &mut self,
        paths: &[String],
        module: &Module,
        read: Reader<'_>,
    ) -> Result<(), Refusal> {
        let Some((path, text)) = paths.iter().find_map(|path| Some((path, read(path)?))) else {
            return Ok(());
        };
        let file = syn::parse_file(&text).map_err(|error| {
            Refusal(format!("the driver is bound to `{path}`, which is not valid Rust: {error}"))
        })?;
        file.items.into_iter().try_for_each(|item| self.add(item, module, read))
    }

    fn add(&mut self, item: Item, module: &Module, read: Reader<'_>) -> Result<(), Refusal> {
        let path = |name: &syn::Ident| format!("{}::{name}", module.path);
        match item {
            Item::Mod(inner) if module.depth < DEEPEST && is_always(&inner.attrs) => {
                let folder = format!("{}/{}", module.folder, inner.ident);
                let files = [format!("{folder}.rs"), format!("{folder}/mod.rs")];
                let path = if is_public(&inner.vis) {
                    path(&inner.ident)
                } else {
                    inner.ident.to_string()
                };
                let child = Module { folder, path, depth: module.depth + 1 };
                match inner.content {
                    Some((_, items)) => {
                        items.into_iter().try_for_each(|it| self.add(it, &child, read))?
                    }
                    None => self.add_file(&files, &child, read)?,
                }
            }
            Item::Struct(it) if is_plain(&it.vis, &it.generics, &it.attrs) => {
                let has_default = derives_default(&it.attrs);
                let fields = it.fields.into_iter().map(|field| Field {
                    is_public: is_public(&field.vis) && field.ident.is_some(),
                    name: field.ident.map(|name| name.to_string()).unwrap_or_default(),
                    ty: field.ty,
                });
                let found = Struct {
                    path: path(&it.ident),
                    fields: fields.collect(),
                    functions: Vec::new(),
                    has_default,
                };
                self.structs.entry(key(&it.ident)).or_insert(found);
            }
            Item::Enum(it) if is_plain(&it.vis, &it.generics, &it.attrs) => {
                let variants = it.variants.iter().map(|variant| Variant {
                    name: variant.ident.to_string(),
                    is_unit: matches!(variant.fields, syn::Fields::Unit),
                });
                let found = Enum { path: path(&it.ident), variants: variants.collect() };
                self.enums.entry(key(&it.ident)).or_insert(found);
            }
            Item::Type(alias) => drop(self.aliases.insert(alias.ident.to_string(), *alias.ty)),
            Item::Use(it) if is_public(&it.vis) && module.path.starts_with("::") => {
                self.add_exports(&it.tree, "", &module.path)
            }
            Item::Impl(block) if is_always(&block.attrs) => self.blocks.push(block),
            _ => {}
        }
        Ok(())
    }

    fn add_exports(&mut self, tree: &UseTree, parent: &str, module: &str) {
        match tree {
            UseTree::Path(it) => self.add_exports(&it.tree, &it.ident.to_string(), module),
            UseTree::Group(it) => {
                it.items.iter().for_each(|it| self.add_exports(it, parent, module))
            }
            UseTree::Name(it) => drop(self.exports.insert(it.ident.to_string(), module.into())),
            UseTree::Glob(_) => drop(self.exports.insert(format!("{parent}::*"), module.into())),
            UseTree::Rename(_) => {}
        }
    }

    /// Keeps only the types that a test can name, by those names.
    fn follow_exports(&mut self) {
        let exports = &self.exports;
        let is_reached = |path: &mut String| {
            if !path.starts_with("::")
                && let Some((name, parent)) = path.rsplit("::").next_tuple()
                && let Some(module) = exports.get(name).or(exports.get(&format!("{parent}::*")))
            {
                *path = format!("{module}::{name}");
            }
            path.starts_with("::")
        };
        self.structs.retain(|_, it| is_reached(&mut it.path));
        self.enums.retain(|_, it| is_reached(&mut it.path));
    }

    fn add_block(&mut self, block: syn::ItemImpl) {
        let owner = head(&block.self_ty).and_then(|(name, _)| self.structs.get_mut(&normal(&name)));
        let Some(owner) = owner else { return };
        if let Some((implemented, _)) = &block.trait_ {
            owner.has_default |=
                implemented.segments.last().is_some_and(|it| it.ident == "Default");
            return;
        }
        owner.functions.extend(block.items.into_iter().filter_map(|item| match item {
            ImplItem::Fn(it) if is_public(&it.vis) && is_always(&it.attrs) => function(it.sig),
            _ => None,
        }));
    }

    /// The struct that a type names directly.
    pub(super) fn struct_of(&self, ty: &Type) -> Option<&Struct> {
        self.structs.get(&normal(&head(ty)?.0))
    }

    /// Whether the emitted support can read and make values of this type.
    pub(super) fn converts(&self, ty: &Type) -> bool {
        self.converts_within(ty, DEEPEST, false)
    }

    /// `is_alias_body` lets a type parameter pass, since the alias's arguments are judged where it is used.
    fn converts_within(&self, ty: &Type, depth: usize, is_alias_body: bool) -> bool {
        if let Type::Reference(it) = ty {
            return is_named(&it.elem, "str")
                && it.lifetime.as_ref().is_some_and(|it| it.ident == "static");
        }
        let Some((name, arguments)) = head(ty).filter(|_| depth > 0) else { return false };
        let converts = |inner: &&Type| self.converts_within(inner, depth - 1, is_alias_body);
        match (&*name, &arguments[..]) {
            ("Result", [success, ..]) => converts(success),
            ("Rc" | "Weak", [inner]) => match head(inner) {
                Some((cell, shared)) if cell == "RefCell" => shared.iter().all(converts),
                _ => self.struct_of(inner).is_some() || is_named(inner, "Self"),
            },
            (
                "Option" | "Vec" | "VecDeque" | "HashSet" | "BTreeSet" | "Box" | "Cell" | "RefCell",
                [inner],
            ) => converts(inner),
            _ if let Some(meaning) = self.aliases.get(&name) => {
                self.converts_within(meaning, depth - 1, true) && arguments.iter().all(converts)
            }
            (_, []) => {
                let key = normal(&name);
                SCALARS.split(' ').chain(["Self"]).any(|scalar| scalar == name)
                    || self.structs.contains_key(&key)
                    || self.enums.contains_key(&key)
                    || is_alias_body && name.len() == 1
            }
            _ => false,
        }
    }
}

impl Struct {
    pub(super) fn function(&self, names: &[&str], arity: usize) -> Option<&Function> {
        let is_wanted = |it: &&Function| names.iter().any(|name| normal(name) == normal(&it.name));
        self.functions.iter().filter(is_wanted).find(|it| it.parameters.len() == arity)
    }
}

/// Nothing for one that is generic or asynchronous, or consumes its object.
fn function(signature: syn::Signature) -> Option<Function> {
    if signature.asyncness.is_some() || signature.generics.type_params().next().is_some() {
        return None;
    }
    let (mut mutates, mut parameters) = (None, Vec::new());
    for input in signature.inputs {
        match input {
            FnArg::Receiver(receiver) => {
                let syn::ReceiverKind::Reference(_, _, mutability) = receiver.kind else {
                    return None;
                };
                mutates = Some(mutability.is_some());
            }
            FnArg::Typed(typed) => {
                let name = if let Pat::Ident(it) = *typed.pat {
                    it.ident.to_string()
                } else {
                    String::new()
                };
                parameters.push(Field { name, ty: *typed.ty, is_public: true });
            }
        }
    }
    let result = if let ReturnType::Type(_, ty) = signature.output { Some(*ty) } else { None };
    Some(Function { name: signature.ident.to_string(), mutates, parameters, result })
}

/// The last name of a type's path, and its type arguments.
pub(super) fn head(ty: &Type) -> Option<(String, Vec<&Type>)> {
    let Type::Path(path) = ty else { return None };
    let last = path.path.segments.last()?;
    let mut types = Vec::new();
    if let PathArguments::AngleBracketed(arguments) = &last.arguments {
        types.extend(arguments.args.iter().filter_map(|it| match it {
            GenericArgument::Type(ty) => Some(ty),
            _ => None,
        }));
    }
    Some((last.ident.to_string(), types))
}

pub(super) fn is_named(ty: &Type, name: &str) -> bool {
    head(ty).is_some_and(|(own, _)| own == name)
}

fn key(name: &syn::Ident) -> String {
    normal(&name.to_string())
}

fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}

fn is_plain(
    visibility: &Visibility,
    generics: &syn::Generics,
    attributes: &[syn::Attribute],
) -> bool {
    is_public(visibility) && generics.params.is_empty() && is_always(attributes)
}

/// What depends on a feature or a platform may not be there when the tests are built.
fn is_always(attributes: &[syn::Attribute]) -> bool {
    !attributes.iter().any(|it| it.path().is_ident("cfg"))
}

fn derives_default(attributes: &[syn::Attribute]) -> bool {
    let lists = attributes.iter().filter_map(|it| it.meta.require_list().ok());
    let mut derived = lists.filter(|list| list.path.is_ident("derive"));
    derived.any(|list| list.tokens.to_string().split(',').any(|it| it.trim() == "Default"))
}
