import { Component, type ReactNode } from 'react';
import { Failure } from './states.tsx';

/** Keeps one part's rendering error from blanking the page. */
export class Boundary extends Component<{ fallback?: ReactNode; children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  override render() {
    const { error } = this.state;
    return error ? (this.props.fallback ?? <Failure error={error} />) : this.props.children;
  }
}
