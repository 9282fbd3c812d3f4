//! Changing a configuration, directly and through contracts.

use std::sync::Arc;

use oclave_eval::{
    Configuration, Effects, Evaluator, Location, ObjectId, Slot, Value, stored_properties,
};
use oclave_model::ir::{Classes, CollectionKind, Declared, Model, PropertyId};

const SHOP: &str = "@startuml
class Shop {
  till : Integer = 10
  tax : Integer = 0
  sell(price : Integer) : Integer
  gamble()
  hire()
}
class Clerk {
  wage : Integer = 5
}
Shop \"0..1 shop\" -- \"* clerks\" Clerk
note as N
  context Shop::sell(price : Integer) : Integer
    post: till = till@pre + price and tax = till div 10 and result = till
  context Shop::gamble()
    post: till > till@pre
  context Shop::hire()
    post: clerks->exists(c | c.oclIsNew() and c.wage = 7)
end note
@enduml";

struct World {
    model: Arc<Model>,
    configuration: Configuration,
}

impl World {
    fn new() -> Self {
        let (db, file) = crate::open(SHOP);
        Self {
            model: oclave_model::model(&db, file).clone(),
            configuration: Configuration::default(),
        }
    }

    fn create(&mut self, class: &str, name: &str) -> ObjectId {
        let class = self.model.class_named(class).unwrap().id;
        self.configuration.create(&self.model, class, name.into()).unwrap()
    }

    fn property(&self, object: ObjectId, name: &str) -> PropertyId {
        self.model
            .property_named(self.configuration.object(object).unwrap().class, name)
            .unwrap()
            .id
    }

    fn set(&mut self, object: ObjectId, name: &str, value: Value) {
        let property = self.property(object, name);
        self.configuration.set(&self.model, object, property, value.into());
    }

    /// Runs the contract with 99 for each open value, checks its postconditions, and gives the frame.
    fn call(
        &mut self,
        object: ObjectId,
        name: &str,
        arguments: &[i64],
        kept: &[Location],
    ) -> Vec<Slot> {
        let class = self.configuration.object(object).unwrap().class;
        let operation = self.model.operations_named(class, name)[0].id;
        let (_, contract) = self.model.contract(class, operation).unwrap();
        let mut frame = vec![Slot::from(object)];
        frame.extend(arguments.iter().map(|&it| Slot::from(it)).chain([Slot::default()]));
        let earlier = self.configuration.clone();
        let mut choose = |_: Location, _: &Declared| Some(Value::Integer(99));
        let mut effects = Effects::new(&self.model, &mut self.configuration, &earlier);
        effects.kept = kept;
        effects.choose = Some(&mut choose);
        effects.run(&contract.effects, &mut frame).unwrap();
        let mut evaluator = Evaluator::new(&self.model, &self.configuration).after(&earlier);
        let holds = contract
            .postconditions
            .iter()
            .all(|it| evaluator.evaluate(&it.expr, &frame).unwrap().value.is_true());
        assert_eq!(holds, kept.is_empty());
        frame
    }

    /// An open value has a `?`.
    fn show(&self, object: ObjectId) -> String {
        let properties =
            stored_properties(&self.model, self.configuration.object(object).unwrap().class);
        let shown = properties.map(|property| {
            let slot = self.configuration.get(object, property.id).unwrap();
            let value = slot.value.display(&self.model, &self.configuration);
            format!("{} = {value}{}", property.name, if slot.is_open { "?" } else { "" })
        });
        shown.collect::<Vec<_>>().join(", ")
    }
}

#[test]
fn a_role_keeps_its_opposite_in_step() {
    let mut world = World::new();
    let [north, south] = ["north", "south"].map(|name| world.create("Shop", name));
    let [ann, bo] = ["ann", "bo"].map(|name| world.create("Clerk", name));
    world.set(north, "clerks", Value::collection(CollectionKind::Bag, vec![ann.into(), bo.into()]));
    let earlier = world.configuration.clone();
    assert_eq!(world.show(ann), "wage = 5, shop = north");

    world.set(south, "clerks", ann.into());
    assert_eq!(world.show(north), "till = 10, tax = 0, clerks = Set{bo}");
    assert_eq!(world.show(ann), "wage = 5, shop = south");
    assert_ne!(world.configuration, earlier);

    world.set(ann, "shop", north.into());
    assert_eq!(world.configuration, earlier);

    world.configuration.destroy(&world.model, north);
    assert_eq!(world.show(bo), "wage = 5, shop = null");
}

#[test]
fn an_open_value_spreads_to_what_is_computed_from_it() {
    let mut world = World::new();
    let shop = world.create("Shop", "shop");
    assert_eq!(world.call(shop, "sell", &[15], &[])[2], Slot::from(25));
    assert_eq!(world.show(shop), "till = 25, tax = 2, clerks = Set{}");
    world.call(shop, "gamble", &[], &[]);
    assert_eq!(world.show(shop), "till = 99?, tax = 2, clerks = Set{}");
    assert_eq!(world.call(shop, "sell", &[1], &[])[2], Slot::open(100.into()));
    assert_eq!(world.show(shop), "till = 100?, tax = 10?, clerks = Set{}");
}

#[test]
fn a_kept_location_is_left_alone() {
    let mut world = World::new();
    let shop = world.create("Shop", "shop");
    world.call(shop, "sell", &[15], &[Location::Property(shop, world.property(shop, "till"))]);
    assert_eq!(world.show(shop), "till = 10, tax = 1, clerks = Set{}");
}

#[test]
fn a_contract_makes_the_objects_that_it_calls_for() {
    let mut world = World::new();
    let shop = world.create("Shop", "shop");
    world.call(shop, "hire", &[], &[]);
    world.call(shop, "hire", &[], &[]);
    assert_eq!(world.show(shop), "till = 10, tax = 0, clerks = Set{newClerk1, newClerk2}");
    assert_eq!(world.show(ObjectId(2)), "wage = 7, shop = shop");
}
