// The one part of dsh's react-dom that the client uses.
declare module 'react-dom' {
  export function createPortal(child: React.ReactNode, parent: Element, key: string): React.ReactNode
}
