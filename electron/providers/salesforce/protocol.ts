// The part of Salesforce's Pub/Sub API that is used. ManagedSubscribe is left out, since it can commit a position.

export const PROTO = `
syntax = "proto3";
package eventbus.v1;

enum ReplayPreset { LATEST = 0; EARLIEST = 1; CUSTOM = 2; }
message TopicRequest { string topic_name = 1; }
message TopicInfo { string topic_name = 1; bool can_publish = 3; bool can_subscribe = 4; string schema_id = 5; }
message SchemaRequest { string schema_id = 1; }
message SchemaInfo { string schema_json = 1; }
message EventHeader { string key = 1; bytes value = 2; }
message ProducerEvent { string id = 1; string schema_id = 2; bytes payload = 3; repeated EventHeader headers = 4; }
message ConsumerEvent { ProducerEvent event = 1; bytes replay_id = 2; }
message FetchRequest { string topic_name = 1; ReplayPreset replay_preset = 2; bytes replay_id = 3; int32 num_requested = 4; }
message FetchResponse { repeated ConsumerEvent events = 1; bytes latest_replay_id = 2; }
message Error { string msg = 2; }
message PublishResult { bytes replay_id = 1; Error error = 2; }
message PublishRequest { string topic_name = 1; repeated ProducerEvent events = 2; }
message PublishResponse { repeated PublishResult results = 1; }

service PubSub {
  rpc GetTopic(TopicRequest) returns (TopicInfo);
  rpc GetSchema(SchemaRequest) returns (SchemaInfo);
  rpc Subscribe(stream FetchRequest) returns (stream FetchResponse);
  rpc Publish(PublishRequest) returns (PublishResponse);
}`

export interface TopicInfo {
  readonly canPublish: boolean
  readonly canSubscribe: boolean
  readonly schemaId: string
}

export interface ProducerEvent {
  readonly id: string
  readonly schemaId: string
  readonly payload: Buffer
  readonly headers: readonly { readonly key: string; readonly value: Buffer }[]
}

export interface ConsumerEvent {
  readonly event: ProducerEvent
  readonly replayId: Buffer
}

export interface FetchResponse {
  readonly events: readonly ConsumerEvent[]
  readonly latestReplayId: Buffer
}

export interface PublishResponse {
  readonly results: readonly { readonly replayId: Buffer; readonly error: { readonly msg: string } | null }[]
}
