/** A call waits for a person. Their answer arrives with the call, in `call.judged`. */
export interface GuardEvent {
  type: 'approval.requested';
  callId: string;
  rule?: string;
  reason: string;
}
