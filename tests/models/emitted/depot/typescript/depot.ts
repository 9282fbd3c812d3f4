export interface Size {
  width: number;
  height: number;
}

export class Parcel {
  isScrapped = false;

  constructor(readonly size: Size) {}

  scrap(): void {
    this.isScrapped = true;
  }
}

export class Depot {
  rate = 0;
  reserve = 0;
  note: string | null = null;
  parcels: Parcel[] = [];

  quote(weight: number): number {
    return (this.rate / 3) * weight;
  }

  pick(): number {
    if (this.reserve <= 3) throw new RangeError("too little is left");
    const picked = 2;
    this.reserve -= picked;
    return picked;
  }

  store(size: Size): Parcel {
    const parcel = new Parcel(size);
    this.parcels.push(parcel);
    return parcel;
  }

  discard(parcel: Parcel): void {
    parcel.scrap();
    this.parcels = this.parcels.filter((it) => it !== parcel);
  }
}
