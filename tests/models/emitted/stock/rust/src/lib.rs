use std::cell::RefCell;
use std::collections::{HashSet, VecDeque};
use std::rc::{Rc, Weak};

pub struct Item {
    pub price: i32,
    pub cached: Weak<RefCell<Item>>,
}

#[derive(Default)]
pub struct Stock {
    pub numbers: VecDeque<i32>,
    pub tags: HashSet<String>,
    pub weights: Vec<f64>,
    pub level: f64,
    pub colour: Option<&'static str>,
    pub count: Option<i32>,
    pub items: Vec<Rc<RefCell<Item>>>,
}

impl Stock {
    pub fn choose(&self) -> Option<Rc<RefCell<Item>>> {
        self.items.iter().max_by_key(|it| it.borrow().price).cloned()
    }

    pub fn drift(&self, limit: i32) -> f64 {
        self.level - f64::from(limit) / 4.0
    }

    pub fn label(&self) -> &'static str {
        "abcd"
    }

    pub fn fill(&mut self, price: i32) {
        let item = |price| Rc::new(RefCell::new(Item { price, cached: Weak::new() }));
        self.items.extend([price + 1, price].map(item));
        self.weights.push(1.5);
        self.tags.extend(["a".into(), "b".into()]);
        self.numbers.push_back(price);
        (self.count, self.colour) = (Some(price + 7), None);
    }

    pub fn later(&self, number: i32) -> i32 {
        number + 1
    }
}
