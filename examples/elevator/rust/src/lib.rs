//! A freight elevator that slows down under load.

const MIN_WEIGHT: i32 = 50;
const MAX_WEIGHT: i32 = 1200;
const BASEMENT: i32 = 0;
const MIN_RANK: i32 = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Idle,
    MovingFast,
    MovingSlow,
    Overloaded,
}

pub struct Elevator {
    pub state: State,
    pub actual_weight: i32,
    pub current_floor: i32,
    pub target_floor: i32,
}

impl Default for Elevator {
    fn default() -> Self {
        Self { state: State::Idle, actual_weight: 0, current_floor: 1, target_floor: 1 }
    }
}

impl Elevator {
    pub fn insert_weight(&mut self, weight: i32) {
        if self.state == State::Idle {
            self.actual_weight += weight;
        }
    }

    pub fn remove_weight(&mut self, weight: i32) {
        if matches!(self.state, State::Idle | State::Overloaded) {
            self.actual_weight -= weight;
            self.state = State::Idle;
        }
    }

    pub fn press_button(&mut self, floor: i32, rank: i32) {
        let is_allowed = floor > BASEMENT || rank > MIN_RANK;
        if self.state == State::Idle && floor != self.current_floor && is_allowed {
            self.target_floor = floor;
            self.state = match self.actual_weight {
                weight if weight <= MIN_WEIGHT => State::MovingFast,
                weight if weight <= MAX_WEIGHT => State::MovingSlow,
                _ => State::Overloaded,
            };
        }
    }

    pub fn reach_floor(&mut self) {
        if matches!(self.state, State::MovingFast | State::MovingSlow) {
            self.current_floor = self.target_floor;
            self.state = State::Idle;
        }
    }
}
