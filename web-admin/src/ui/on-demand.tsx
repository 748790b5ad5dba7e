import { useEffect, useState, type ComponentType, type ReactNode } from 'react';

type OnDemand<Props> = ComponentType<Props> & { preload: () => Promise<void> };

/** A component whose script is fetched when it is first needed. `lazy` would keep its placeholder for at least 300 ms. */
export function onDemand<Props extends object>(
  load: () => Promise<{ default: ComponentType<Props> }>,
  Placeholder?: ComponentType<Props>,
): OnDemand<Props> {
  let loaded: ComponentType<Props> | undefined;
  const preload = async (): Promise<void> => void (loaded = (await load()).default);
  function Demanded(props: Props): ReactNode {
    const [Shown, show] = useState(() => loaded);
    useEffect(() => {
      if (Shown) return;
      preload().then(
        () => show(() => loaded),
        // The error is thrown while rendering, so that it reaches the nearest error boundary.
        (error: unknown) =>
          show(() => {
            throw error;
          }),
      );
    }, [Shown]);
    return Shown ? <Shown {...props} /> : Placeholder && <Placeholder {...props} />;
  }
  return Object.assign(Demanded, { preload });
}
