export interface Line {
  name: string;
  cents: number;
  quantity: number;
}

export interface Coupon {
  code: string;
  rule: {percent: number};
}

export const money = (cents: number): string =>
  new Intl.NumberFormat('en', {style: 'currency', currency: 'EUR'}).format(cents / 100);

export function subtotal(lines: Line[]): number {
  return lines.reduce((sum, line) => sum + line.cents * line.quantity, 0);
}

function saving(amount: number, coupon: Coupon): number {
  return Math.round((amount * coupon.rule.percent) / 100);
}

export function total(lines: Line[], coupon?: Coupon): number {
  const amount = subtotal(lines);
  return coupon ? amount - saving(amount, coupon) : amount;
}
