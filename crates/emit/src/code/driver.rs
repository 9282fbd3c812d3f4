//! The driver's interface: a typed handle for each class, and a method for each thing that tests do.

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;
use oclave_flow::{Action, ElementKind, Kind, Origin, Vag};
use oclave_generate::Report;
use oclave_model::ir::{
    Class, ClassId, ClassKind, Classes, Declared, Model, Operation, OperationId, Property,
    PropertyId, Type,
};
use serde::Serialize;

use super::Target;
use super::forms::Form;
use super::term::Term;
use super::text::Names;

#[derive(Default, Serialize)]
pub(super) struct Driver {
    pub(super) classes: Vec<Handle>,
    /// Enums, and the states of each class that has a machine.
    pub(super) literals: BTreeMap<String, Vec<String>>,
    /// For each diagram, the `Class.operation` of what its objects may send, other than queries.
    pub(super) commands: BTreeMap<String, Vec<String>>,
    pub(super) methods: Vec<Method>,
    #[serde(skip)]
    positions: HashMap<(ClassId, Purpose), usize>,
}

#[derive(Serialize)]
pub(super) struct Handle {
    pub(super) name: String,
    pub(super) handle: String,
    pub(super) roles: Vec<Role>,
}

#[derive(Serialize)]
pub(super) struct Role {
    pub(super) name: String,
    pub(super) class: String,
    /// Empty if that end is not navigable.
    pub(super) opposite: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Purpose {
    Create,
    /// Takes a handle of a related class.
    Cast,
    States,
    Get(PropertyId),
    Set(PropertyId),
    Call(OperationId),
    Stub(OperationId),
}

#[derive(Serialize)]
pub(super) struct Method {
    pub(super) kind: &'static str,
    pub(super) name: String,
    pub(super) class: String,
    pub(super) handle: String,
    /// The property or operation, as the model names it.
    pub(super) member: String,
    /// The parameter that takes the object, if there is one.
    pub(super) subject: Option<String>,
    pub(super) parameters: Vec<Parameter>,
    pub(super) result: Option<Typed>,
    pub(super) is_async: bool,
    pub(super) is_external: bool,
    /// The operations that a fake answers asynchronously.
    awaited: Vec<String>,
    /// What the parameters of `create` stand for.
    #[serde(skip)]
    pub(super) properties: Vec<PropertyId>,
    /// What its result may be, if that is an enum or a state.
    #[serde(skip)]
    pub(super) literals: Vec<String>,
    /// The body, in a target that binds before the tests run.
    pub(super) body: Vec<String>,
}

#[derive(Serialize)]
pub(super) struct Parameter {
    pub(super) name: String,
    pub(super) member: String,
    #[serde(rename = "type")]
    ty: Term,
    /// The parameter as the code takes it.
    passed: Term,
}

#[derive(Serialize)]
pub(super) struct Typed {
    #[serde(rename = "type")]
    ty: Term,
    reader: Term,
}

impl Driver {
    pub(super) fn new(report: &Report, target: Target) -> Self {
        let classes = report.tests.iter().flat_map(|test| {
            let model = &*test.model;
            model.classes().map(move |class| (model, class))
        });
        let (enums, classes): (Vec<_>, Vec<_>) =
            classes.unique_by(|it| it.1.id).partition(|it| it.1.kind == ClassKind::Enum);
        let mut names = Names::new(target);
        let handle =
            |it: &(_, &Class)| (it.1.id, names.fresh_type(&format!("{} handle", it.1.name)));
        let handles = classes.iter().map(handle).collect();
        let mut builder =
            Builder { target, names, handles, needs: HashMap::new(), driver: Self::default() };
        for (_, class) in enums {
            let literals = class.literals.iter().map(ToString::to_string).collect();
            builder.driver.literals.insert(class.name.to_string(), literals);
        }
        for test in report.tests.iter().filter(|test| test.vag.kind == Kind::StateMachine) {
            let Some(context) = test.vag.context else { continue };
            let known = builder.driver.literals.entry(states_key(test.model.class(context.class)));
            let known = known.or_default();
            let states = test.vag.elements_of(ElementKind::State).map(|it| it.1.label.to_string());
            *known = known.drain(..).chain(states).unique().collect();
        }
        for test in report.tests.iter().unique_by(|test| &test.vag.name) {
            let commands = Some(commands(&test.model, &test.vag)).filter(|it| !it.is_empty());
            builder.driver.commands.extend(commands.map(|it| (test.vag.name.to_string(), it)));
        }
        classes.into_iter().for_each(|(model, class)| builder.add_class(model, class));
        builder.driver
    }

    pub(super) fn method(&self, class: ClassId, purpose: Purpose) -> Option<&Method> {
        self.positions.get(&(class, purpose)).map(|&position| &self.methods[position])
    }
}

fn commands(model: &Model, vag: &Vag) -> Vec<String> {
    let actions = vag.graph.node_weights().flat_map(|node| node.actions());
    let sent = actions.filter_map(|action| match action {
        Action::Call(call) if matches!(call.origin, Origin::Other | Origin::Concurrent) => {
            Some(model.operation(call.operation))
        }
        _ => None,
    });
    let commands = sent.filter(|it| !it.is_query && !it.is_static).flat_map(|operation| {
        let receivers = model.classes().filter(|class| {
            class.is_instantiable() && model.is_subclass(class.id, operation.id.class)
        });
        receivers.map(|class| format!("{}.{}", class.name, operation.name))
    });
    commands.unique().collect()
}

fn states_key(class: &Class) -> String {
    format!("{}.state", class.name)
}

/// Whether code is expected to keep it.
pub(super) fn is_kept(model: &Model, property: &Property) -> bool {
    let is_constant = property.is_static
        && property.is_read_only
        && model.default_value(property.id.class, property.id).is_some();
    !property.is_derived
        && !is_constant
        && !model.class(property.id.class).is_external
        && property.role.as_ref().is_none_or(|role| role.is_navigable)
}

struct Builder {
    target: Target,
    names: Names,
    handles: HashMap<ClassId, String>,
    /// The classes whose objects the `create` of each class takes.
    needs: HashMap<ClassId, Vec<ClassId>>,
    driver: Driver,
}

/// A method before it has a name. Parameters are by the model's names.
struct Draft<'a> {
    purpose: Purpose,
    member: &'a str,
    is_static: bool,
    parameters: Vec<(&'a str, &'a Declared)>,
    result: Option<Declared>,
}

impl<'a> Draft<'a> {
    fn new(purpose: Purpose, member: &'a str, is_static: bool) -> Self {
        Self { purpose, member, is_static, parameters: Vec::new(), result: None }
    }
}

impl Builder {
    fn add_class(&mut self, model: &Model, class: &Class) {
        let kept = model.all_properties(class.id).into_iter().filter(|it| is_kept(model, it));
        let kept: Vec<_> = kept.collect();
        self.driver.classes.push(Handle {
            name: class.name.to_string(),
            handle: self.handles[&class.id].clone(),
            roles: kept.iter().filter_map(|property| role(model, property)).collect(),
        });
        let operations = class.lineage.iter().flat_map(|&owner| &model.class(owner).operations);
        let own = Some(Declared::plain(Type::Object(class.id)));
        if class.is_instantiable() {
            let taken = kept.iter().filter(|it| self.is_taken_at_creation(model, class, it));
            let taken: Vec<_> = taken.collect();
            let parameters = taken.iter().map(|it| (&*it.name, &it.declared)).collect();
            let draft = Draft::new(Purpose::Create, "", true);
            if let Some(method) =
                self.add(model, class, Draft { parameters, result: own.clone(), ..draft })
            {
                method.properties = taken.iter().map(|it| it.id).collect();
                let awaited = operations.clone().filter(|it| it.is_async && class.is_external);
                method.awaited = awaited.map(|it| it.name.to_string()).collect();
            }
        }
        if !class.parents.is_empty() || !class.children.is_empty() {
            self.add(model, class, Draft { result: own, ..Draft::new(Purpose::Cast, "", true) });
        }
        if self.driver.literals.contains_key(&states_key(class)) {
            self.add(model, class, Draft::new(Purpose::States, &states_key(class), false));
        }
        for Property { id, name, declared, is_static, .. } in kept {
            let result = Some(declared.clone());
            self.add(
                model,
                class,
                Draft { result, ..Draft::new(Purpose::Get(*id), name, *is_static) },
            );
            let parameters = vec![(&**name, declared)];
            self.add(
                model,
                class,
                Draft { parameters, ..Draft::new(Purpose::Set(*id), name, *is_static) },
            );
        }
        operations.for_each(|operation| self.add_operation(model, class, operation));
    }

    fn add_operation(&mut self, model: &Model, class: &Class, operation: &Operation) {
        let Operation { id, name, result, .. } = operation;
        let draft = if class.is_external {
            let Some(result) = result else { return };
            Draft {
                parameters: vec![("result", result)],
                ..Draft::new(Purpose::Stub(*id), name, false)
            }
        } else {
            let parameters = operation.parameters.iter().map(|it| (&*it.name, &it.declared));
            let draft = Draft::new(Purpose::Call(*id), name, operation.is_static);
            Draft { parameters: parameters.collect(), result: result.clone(), ..draft }
        };
        let same = model.operations_named(class.id, name).into_iter();
        let mut same = same.filter(|other| other.parameters.len() == operation.parameters.len());
        let nearest = same.next().filter(|nearest| nearest.id.class != id.class);
        let purpose = |id| if class.is_external { Purpose::Stub(id) } else { Purpose::Call(id) };
        let positions = &mut self.driver.positions;
        if let Some(&overriding) = nearest.and_then(|it| positions.get(&(class.id, purpose(it.id))))
        {
            positions.insert((class.id, draft.purpose), overriding);
        } else if let Some(method) = self.add(model, class, draft) {
            method.is_async = operation.is_async && !class.is_external;
        }
    }

    /// What a constructor is likely to want: attributes without a default, and the objects that it
    /// cannot be without, as far as those can be made first.
    fn is_taken_at_creation(&mut self, model: &Model, class: &Class, property: &Property) -> bool {
        let declared = &property.declared;
        if property.is_static || self.typed(model, declared).is_none() {
            return false;
        }
        let Some(other) =
            declared.ty.class().filter(|&it| model.class(it).kind != ClassKind::DataType)
        else {
            return class.kind == ClassKind::DataType
                || model.default_value(class.id, property.id).is_none();
        };
        let is_taken = !declared.is_collection()
            && !declared.is_nullable()
            && !self.leads(model, other, class.id);
        if is_taken {
            self.needs.entry(class.id).or_default().push(other);
        }
        is_taken
    }

    /// Whether making an object of `from` may need one of `to`.
    fn leads(&self, model: &Model, from: ClassId, to: ClassId) -> bool {
        let (mut seen, mut pending) = (std::collections::HashSet::new(), vec![from]);
        while let Some(class) = pending.pop() {
            if seen.insert(class) {
                pending.extend(self.needs.get(&class).into_iter().flatten());
                let classes = model.classes().filter(|it| it.parents.contains(&class));
                pending.extend(classes.map(|it| it.id));
            }
        }
        seen.contains(&to)
    }

    /// Nothing if a type has no counterpart in code.
    fn add(&mut self, model: &Model, class: &Class, draft: Draft<'_>) -> Option<&mut Method> {
        let mut locals = Names::new(self.target);
        let subject = (!draft.is_static).then(|| locals.fresh(&class.name));
        let parameters = draft.parameters.iter().map(|(member, declared)| {
            let name = locals.fresh(member);
            let passed = match declared.ty.element() {
                Type::Enum(it) => {
                    Form::Constant.of([Term::text(&model.class(*it).name), Term::word(&name)])
                }
                _ => Term::word(&name),
            };
            Some(Parameter {
                ty: self.typed(model, declared)?.ty,
                member: member.to_string(),
                name,
                passed,
            })
        });
        let parameters = parameters.collect::<Option<_>>()?;
        let result = match &draft.result {
            Some(declared) => Some(self.typed(model, declared)?),
            None => None,
        };
        let (kind, verb, noun) = match draft.purpose {
            Purpose::Create => ("create", "create", ""),
            Purpose::Cast => ("cast", "as", ""),
            Purpose::States => ("states", "get", "states"),
            Purpose::Get(_) => ("get", "get", draft.member),
            Purpose::Set(_) => ("set", "set", draft.member),
            Purpose::Call(_) => ("call", "call", draft.member),
            Purpose::Stub(_) => ("stub", "stub", draft.member),
        };
        let key = match draft.result.as_ref().map(|it| it.ty.element()) {
            Some(Type::Enum(it)) => Some(&*model.class(*it).name),
            _ => (draft.purpose == Purpose::States).then_some(draft.member),
        };
        let literals =
            key.and_then(|key| self.driver.literals.get(key)).cloned().unwrap_or_default();
        self.driver.positions.insert((class.id, draft.purpose), self.driver.methods.len());
        self.driver.methods.push(Method {
            kind,
            name: self.names.fresh(&format!("{verb} {} {noun}", class.name)),
            class: class.name.to_string(),
            handle: self.handles[&class.id].clone(),
            member: draft.member.to_owned(),
            subject,
            parameters,
            result,
            is_async: false,
            is_external: class.is_external,
            awaited: Vec::new(),
            properties: Vec::new(),
            literals,
            body: Vec::new(),
        });
        self.driver.methods.last_mut()
    }

    fn typed(&self, model: &Model, declared: &Declared) -> Option<Typed> {
        let Typed { ty, reader } = self.of_type(model, &declared.ty, declared.is_nullable())?;
        Some(match declared.is_nullable() {
            true => {
                Typed { ty: Form::OptionalType.of([ty]), reader: Form::ReadOptional.of([reader]) }
            }
            false => Typed { ty, reader },
        })
    }

    fn of_type(&self, model: &Model, ty: &Type, is_boxed: bool) -> Option<Typed> {
        let pick = |plain: Form, boxed: Form| if is_boxed { boxed } else { plain }.alone();
        let (ty, reader) = match ty {
            Type::Boolean => {
                (pick(Form::BooleanType, Form::BoxedBooleanType), Form::ReadBoolean.alone())
            }
            Type::Integer | Type::Date | Type::Instant => {
                (pick(Form::IntegerType, Form::BoxedIntegerType), Form::ReadInteger.alone())
            }
            Type::Real => (pick(Form::RealType, Form::BoxedRealType), Form::ReadReal.alone()),
            Type::String | Type::Opaque(_) => (Form::TextType.alone(), Form::ReadText.alone()),
            Type::Enum(class) => (
                Form::TextType.alone(),
                Form::ReadLiteral.of([Term::text(&model.class(*class).name)]),
            ),
            Type::Object(class) => {
                let handle = Term::word(self.handles.get(class)?);
                (handle.clone(), Form::ReadHandle.of([handle]))
            }
            Type::Collection(_, element) => {
                let Typed { ty, reader } = self.of_type(model, element, true)?;
                (Form::ListType.of([ty]), Form::ReadList.of([reader]))
            }
            _ => return None,
        };
        Some(Typed { ty, reader })
    }
}

fn role(model: &Model, property: &Property) -> Option<Role> {
    let opposite = property.role.as_ref().map(|role| model.property(role.opposite));
    let opposite = opposite.filter(|opposite| is_kept(model, opposite));
    let class = model.class(property.declared.ty.class().filter(|_| !property.is_static)?);
    (class.kind != ClassKind::DataType).then(|| Role {
        name: property.name.to_string(),
        class: class.name.to_string(),
        opposite: opposite.map(|it| it.name.to_string()).unwrap_or_default(),
    })
}
