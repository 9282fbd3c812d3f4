mod parcel;

use std::rc::Rc;

pub use parcel::{Parcel, Size};

#[derive(Default)]
pub struct Depot {
    pub rate: f32,
    pub reserve: u8,
    pub note: Option<String>,
    pub parcels: Vec<Rc<Parcel>>,
}

impl Depot {
    pub fn quote(&self, weight: u8) -> f32 {
        self.rate / 3.0 * f32::from(weight)
    }

    pub fn pick(&mut self) -> Result<u8, String> {
        if self.reserve <= 3 {
            return Err("too little is left".into());
        }
        let picked = 2;
        self.reserve -= picked;
        Ok(picked)
    }

    pub fn store(&mut self, size: Size) -> Rc<Parcel> {
        let parcel = Rc::new(Parcel { size });
        self.parcels.push(parcel.clone());
        parcel
    }

    pub fn discard(&mut self, parcel: &Rc<Parcel>) {
        self.parcels.retain(|it| !Rc::ptr_eq(it, parcel));
    }
}
