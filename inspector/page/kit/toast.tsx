import { X } from 'lucide-react';
import { createContext, type ReactNode, useContext, useEffect, useState } from 'react';
import type { Tone } from './badge.tsx';

interface Toast {
  text: string;
  tone: Tone;
}

const SHOWN_MS = 6000;
const ToastContext = createContext<(toast: Toast) => void>(() => {});

/** Gives a function that shows a passing message. */
export const useToast = () => useContext(ToastContext);

export function Toasts({ children }: { children: ReactNode }) {
  const [toast, setToast] = useState<Toast>();
  useEffect(() => {
    if (!toast || toast.tone === 'bad') return;
    const timer = setTimeout(() => setToast(undefined), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [toast]);
  return (
    <ToastContext value={setToast}>
      {children}
      {toast && (
        <div className="toast" role={toast.tone === 'bad' ? 'alert' : 'status'} data-tone={toast.tone}>
          {toast.text}
          <button type="button" className="icon" aria-label="Dismiss" onClick={() => setToast(undefined)}>
            <X size={14} />
          </button>
        </div>
      )}
    </ToastContext>
  );
}
