package elevator;

/** A freight elevator that slows down under load. */
public class Elevator {
  private enum State {
    IDLE,
    MOVING_FAST,
    MOVING_SLOW,
    OVERLOADED
  }

  private static final int MIN_WEIGHT = 50;
  private static final int MAX_WEIGHT = 1200;
  private static final int BASEMENT = 0;
  private static final int MIN_RANK = 3;

  private State state = State.IDLE;
  private int actualWeight;
  private int currentFloor = 1;
  private int targetFloor = 1;

  public void insertWeight(int weight) {
    if (state == State.IDLE) {
      actualWeight += weight;
    }
  }

  public void removeWeight(int weight) {
    if (state == State.IDLE || state == State.OVERLOADED) {
      actualWeight -= weight;
      state = State.IDLE;
    }
  }

  public void pressButton(int floor, int rank) {
    boolean isAllowed = floor > BASEMENT || rank > MIN_RANK;
    if (state == State.IDLE && floor != currentFloor && isAllowed) {
      targetFloor = floor;
      state = pace();
    }
  }

  public void reachFloor() {
    if (state == State.MOVING_FAST || state == State.MOVING_SLOW) {
      currentFloor = targetFloor;
      state = State.IDLE;
    }
  }

  private State pace() {
    if (actualWeight <= MIN_WEIGHT) {
      return State.MOVING_FAST;
    }
    return actualWeight <= MAX_WEIGHT ? State.MOVING_SLOW : State.OVERLOADED;
  }
}
