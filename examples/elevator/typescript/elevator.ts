const MIN_WEIGHT = 50;
const MAX_WEIGHT = 1200;
const BASEMENT = 0;
const MIN_RANK = 3;

type State = "idle" | "moving-fast" | "moving-slow" | "overloaded";

/** A freight elevator that slows down under load. */
export class Elevator {
  state: State = "idle";
  private actualWeight = 0;
  private currentFloor = 1;
  private targetFloor = 1;

  insertWeight(weight: number): void {
    if (this.state === "idle") this.actualWeight += weight;
  }

  removeWeight(weight: number): void {
    if (this.state !== "idle" && this.state !== "overloaded") return;
    this.actualWeight -= weight;
    this.state = "idle";
  }

  pressButton(floor: number, rank: number): void {
    if (this.state !== "idle" || floor === this.currentFloor) return;
    if (floor <= BASEMENT && rank <= MIN_RANK) return;
    this.targetFloor = floor;
    this.state = this.pace();
  }

  reachFloor(): void {
    if (!this.state.startsWith("moving")) return;
    this.currentFloor = this.targetFloor;
    this.state = "idle";
  }

  private pace(): State {
    if (this.actualWeight <= MIN_WEIGHT) return "moving-fast";
    return this.actualWeight <= MAX_WEIGHT ? "moving-slow" : "overloaded";
  }
}
